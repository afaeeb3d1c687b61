"""Where tables are kept: in the package, in the user's cache folder, and in memory."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

from filelock import FileLock, Timeout

from sbi_dash.errors import InputError
from sbi_dash.inference.tables.build import build_table
from sbi_dash.inference.tables.grid import NoUsableRange
from sbi_dash.inference.tables.spec import TableSpec
from sbi_dash.inference.tables.table import Table
from sbi_dash.parallel.checkpoints import cache_root
from sbi_dash.progress import Progress, ignore_progress

SHIPPED_FOLDER = Path(__file__).parents[2] / "data" / "tables"

_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return cache_root() / "tables"


def stored_table(spec: TableSpec) -> Table | None:
    """The table if it is at hand. A damaged file counts as none."""
    for folder in (SHIPPED_FOLDER, cache_folder(), *_spare_folders):
        with suppress(InputError):
            if (table := _load(folder / f"{spec.key}.npz")).spec == spec:
                return table
    return None


def needs_building(spec: TableSpec) -> bool:
    return spec not in _unusable and stored_table(spec) is None


def get_table(spec: TableSpec, progress: Progress = ignore_progress) -> Table:
    """Load the table or build and cache it. Threads and processes that want the same one share a build."""
    if table := stored_table(spec):
        return table
    if spec in _unusable:
        raise NoUsableRange(spec)
    with _turn_to_build(spec, progress) as folder:
        if table := stored_table(spec):
            return table
        try:
            table = build_table(spec, progress)
        except NoUsableRange:
            _unusable.add(spec)
            raise
        try:
            table.save(folder / f"{spec.key}.npz")
        except OSError as error:
            _log.warning("The table could not be cached, so it will be built again next time: %s", error)
        _load.cache_clear()
        return table


def list_tables() -> Iterator[tuple[Path, Table | InputError]]:
    for folder in (SHIPPED_FOLDER, cache_folder()):
        for path in sorted(folder.glob("*.npz")):
            try:
                yield path, Table.load(path)
            except InputError as error:
                yield path, error


_load = lru_cache(maxsize=64)(Table.load)
_spare_folders: list[Path] = []
_unusable: set[TableSpec] = set()


@cache
def _spare() -> tempfile.TemporaryDirectory[str]:
    """Stands in for a cache folder that cannot be written, until the process ends."""
    _log.warning("%s cannot be written, so tables are not kept. Set SBI_DASH_CACHE.", cache_folder())
    spare = tempfile.TemporaryDirectory(prefix="sbi-dash-tables-")
    _spare_folders.append(Path(spare.name))
    return spare


@contextmanager
def _turn_to_build(spec: TableSpec, progress: Progress) -> Iterator[Path]:
    """Hold the table's lock. Waiting can be cancelled, and a builder that dies frees it."""
    folder = cache_folder()
    with ExitStack() as held:
        while True:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(folder / f"{spec.key}.lock").acquire(timeout=0.1))
                break
            except Timeout:
                progress(0)
            except OSError:
                if folder in _spare_folders:
                    raise
                folder = Path(_spare().name)
        yield folder
