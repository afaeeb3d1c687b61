"""How every kernel is compiled."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from inspect import getfile, ismodule
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _Cache(FunctionCache):
    """As `cache=True`, which would fail on a full disk, and miss a change to code in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _fingerprint(function.__module__)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


@cache
def _fingerprint(name: str) -> bytes:
    """Of a module's source, and that of every module of ours from which it imports compiled code."""
    module = sys.modules[name]
    imported = (sys.modules.get(getattr(value, "__module__", ""), value) for value in vars(module).values())
    others = {other.__name__ for other in imported if _holds_compiled_code(other)} - {name}
    source = Path(getfile(module)).read_bytes()
    return sha256(b"".join([source, *map(_fingerprint, sorted(others))])).digest()


def _holds_compiled_code(module: Any) -> bool:
    ours = ismodule(module) and module.__name__.startswith(f"{__package__}.")
    return ours and not {"jit", "inline", "intrinsic"}.isdisjoint(vars(module))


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
