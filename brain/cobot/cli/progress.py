"""Shows long work on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Show = Callable[[str, int, int], None]
"""Called with what is being done, the count so far and the total."""


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextmanager
def progress(first: str = "Starting", *, logged: bool = True) -> Iterator[Show]:
    """A bar on a terminal. Elsewhere, if it is `logged`, a line at each fifth."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    said = set()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(first, total=None)

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)
            if logged and not console.is_terminal and (fifth := (doing, 5 * done // total)) not in said:
                said.add(fifth)
                say(f"{doing}: {done} of {total}")

        yield show


@contextmanager
def resumable() -> Iterator[None]:
    """On Ctrl-C, tells the user that running the command again resumes the work."""
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from here.")
        raise
