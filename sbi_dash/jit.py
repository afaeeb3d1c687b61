"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba


def jit(function: Callable[..., Any]) -> Any:
    """Compile to serial machine code that releases the GIL, so threads run kernels side by side."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # No folder is writable: compile again in each process.
        return numba.njit(function, **options)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a piece of a kernel, which only other compiled functions call."""
    no_wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, forceinline=True, error_model="numpy", **no_wrappers)
