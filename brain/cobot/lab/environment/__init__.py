"""The PettingZoo environments, `cobot.parallel_env` and `cobot.negotiation_env`."""
