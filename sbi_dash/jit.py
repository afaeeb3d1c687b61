"""How every kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _Cache(FunctionCache):
    """As `cache=True`, with which a full disk would make the kernel's first call fail."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def jit(function: Callable[..., Any]) -> Any:
    """Compile to serial machine code that releases the GIL, so threads run kernels side by side."""
    kernel: Any = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # No folder is writable: compile again in each process.
        kernel._cache = _Cache(function)
    return kernel


def inline(function: Callable[..., Any]) -> Any:
    """Compile a piece of a kernel, which only other compiled functions call."""
    no_wrappers: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, forceinline=True, error_model="numpy", **no_wrappers)
