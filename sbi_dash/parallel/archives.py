"""Named arrays in .npz files."""

from __future__ import annotations

import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

Arrays = dict[str, Any]
UNREADABLE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)
"""What reading a missing or damaged archive may raise."""


def save_arrays(path: Path, arrays: Arrays) -> None:
    """Write a plain .npz archive, which appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft.npz"
        np.savez_compressed(draft, **arrays)
        draft.replace(path)


def load_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        return dict(archive)
