"""`cobot train` and its subcommands."""
