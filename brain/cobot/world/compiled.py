"""Compiles a hot loop with numba, keeping its type for the checker."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Releases the interpreter's lock while it runs, so that a bake does not hold up other servers."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: _Function) -> _Function:
    """For a function that allocates nothing. Counting references to its arrays would triple its cost."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def plain(number: int) -> int:
    """A constant to pass to compiled functions, which numba would compile anew for each Python integer."""
    return cast(int, np.int64(number))
