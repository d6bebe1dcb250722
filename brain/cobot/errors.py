"""The errors that users are meant to read."""


class CobotError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""


def missing_extra(need: str, extra: str) -> CobotError:
    """CO-Bot is not on PyPI, so the command installs from a path."""
    return CobotError(f'{need}: in the checkout, run pip install ".[{extra}]"')
