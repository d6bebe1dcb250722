"""A PettingZoo environment over the sandbox or a real server. `cobot.parallel_env` makes one."""
