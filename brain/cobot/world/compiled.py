"""Compiles a hot loop with numba, keeping its type for the checker.

numba is imported only when there is a loop to compile, since reading an atlas needs just the types here.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]
_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: _Function, **options: bool) -> _Function:
    """Releases the interpreter's lock while it runs, so that a bake does not hold up other servers."""
    import numba

    return cast(_Function, numba.njit(cache=True, nogil=True, **_OPTIONS, **options)(function))


def lean(function: _Function) -> _Function:
    """For a function that allocates nothing. Counting references to its arrays would triple its cost."""
    return compiled(function, _nrt=False)


def inner(function: _Function) -> _Function:
    """A lean function for compiled callers; Python would run it uncompiled.

    A way in from Python takes longer to compile than most of these functions do.
    """
    from numba.extending import register_jitable

    return cast(_Function, register_jitable(_nrt=False, **_OPTIONS)(function))


def plain(number: int) -> int:
    """A constant to pass to compiled functions, which numba would compile anew for each Python integer."""
    return cast(int, np.int64(number))
