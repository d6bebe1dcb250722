"""The error that users are meant to read."""


class CobotError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""
