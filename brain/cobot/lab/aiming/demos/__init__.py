"""Reads first-person GoldSrc demos (`.dem`), the files that the `record` command of Counter-Strike writes."""
