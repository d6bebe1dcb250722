"""Finds a misspelt hook in a user's team brain.

CO-Bot's own rule would play in its place, and the user would take the result for their own.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType, FunctionType

from cobot.mind.custom import TeamBrain
from cobot.support.errors import CobotError

HOOKS = [name for name in vars(TeamBrain) if not name.startswith("_")]


def check_spelling(kind: type[TeamBrain]) -> None:
    """Refuses a method that is named almost like a hook, unless the brain's own code uses it."""
    classes = [vars(each) for each in kind.__mro__ if each not in TeamBrain.__mro__]
    methods = [
        function for members in classes for member in members.values() if (function := _unwrap(member))
    ]
    beside = [_unwrap(value) for method in methods for value in method.__globals__.values()]
    used = {name for function in (*methods, *beside) if function for name in _names_in(function.__code__)}
    for members in classes:
        missing = [hook for hook in HOOKS if hook not in members]
        for name in members:
            unused = name not in (*HOOKS, *used) and callable(getattr(kind, name, None))
            if unused and (meant := get_close_matches(name.lower(), missing, 1, 0.75)):
                raise CobotError(f"nothing calls {kind.__name__}.{name}: did you mean {meant[0]}?")


def _unwrap(member: object) -> FunctionType | None:
    """The plain function behind a property or a decorator."""
    inner = member.fget if isinstance(member, property) else getattr(member, "__wrapped__", member)
    return inner if isinstance(inner, FunctionType) else None


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            yield from _names_in(nested)
