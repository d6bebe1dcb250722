"""How a group moves, enters a place and holds one."""
