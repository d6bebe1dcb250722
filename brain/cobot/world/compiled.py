"""Decorators that compile a hot loop with numba, and keep its signature for the type checker.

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


def compiled_without_allocation(function: _Function) -> _Function:
    """Turns off numba's reference counting, which would triple the cost of a small function."""
    return compiled(function, _nrt=False)


def compiled_helper(function: _Function) -> _Function:
    """For a function that allocates nothing and that only compiled code calls. Python runs it uncompiled.

    This skips numba's wrapper for Python callers, which takes longer to compile than most such functions.
    """
    from numba.extending import register_jitable

    return cast(_Function, register_jitable(_nrt=False, **_OPTIONS)(function))


def int64_constant(number: int) -> int:
    """A constant to pass to compiled functions, which numba would compile anew for each Python integer."""
    return cast(int, np.int64(number))
