"""The daemon's log: structured, bounded in size and in rate, and with text from servers always quoted."""

import logging
import logging.handlers
import time
from collections import Counter
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path

import structlog

from cobot.service.settings import MB, Settings
from cobot.support.private_files import PRIVATE, private_opener

LINES_PER_MINUTE = 60  # of one kind of event, above the debug level


class _Throttle:
    """Keeps a peer that misbehaves in a loop from flooding the log."""

    def __init__(self) -> None:
        self._minute = 0
        self._lines: Counter[str] = Counter()

    def __call__(
        self, _: object, level: str, entry: structlog.typing.EventDict
    ) -> structlog.typing.EventDict:
        minute = int(time.monotonic() // 60)
        if minute != self._minute:
            self._minute = minute
            self._lines.clear()
        self._lines[entry["event"]] += level != "debug"
        if self._lines[entry["event"]] > LINES_PER_MINUTE:
            raise structlog.DropEvent
        return entry


class _PrivateLogFile(logging.handlers.RotatingFileHandler):
    """Only its owner may read the log, whose debug lines say what bots think of players."""

    def _open(self) -> TextIOWrapper:
        for earlier in (self.baseFilename, f"{self.baseFilename}.1"):
            if Path(earlier).is_file():
                with suppress(PermissionError):  # Its owner is someone else, who has chosen its readers.
                    Path(earlier).chmod(PRIVATE)
        return open(self.baseFilename, "a", encoding=self.encoding, opener=private_opener)


_logger = logging.getLogger("cobot")
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    _logger,
    wrapper_class=structlog.stdlib.BoundLogger,
    processors=[
        structlog.stdlib.filter_by_level,
        _Throttle(),
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
        structlog.processors.format_exc_info,
        structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
    ],
)


def start_logging(settings: Settings) -> None:
    """Without this call, as when the daemon is embedded, only warnings and errors are shown."""
    handler: logging.Handler = logging.StreamHandler()
    renderer: structlog.typing.Processor = structlog.dev.ConsoleRenderer(
        colors=False, repr_native_str=True, sort_keys=False, exception_formatter=structlog.dev.plain_traceback
    )
    if settings.log_file:
        settings.log_file.parent.mkdir(parents=True, exist_ok=True)
        handler = _PrivateLogFile(
            settings.log_file, maxBytes=int(settings.limits.log_mb * MB / 2), backupCount=1, encoding="utf-8"
        )
        renderer = structlog.processors.JSONRenderer()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer))
    _logger.handlers = [handler]
    _logger.setLevel(settings.log_level.upper())
