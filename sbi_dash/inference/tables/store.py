"""Where tables are kept: in the package, in the user's cache folder, and in memory."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from cachetools import LRUCache
from filelock import FileLock, Timeout

from sbi_dash.errors import InputError
from sbi_dash.inference.tables.build import build_table
from sbi_dash.inference.tables.grid import NoUsableRange
from sbi_dash.inference.tables.spec import TableSpec
from sbi_dash.inference.tables.table import Table
from sbi_dash.parallel.cache import cache_root, check_cache_room
from sbi_dash.progress import Progress, ignore_progress

SHIPPED_FOLDER = Path(__file__).parents[2] / "data" / "tables"

_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return cache_root() / "tables"


def stored_table(spec: TableSpec) -> Table | None:
    """The table if it is at hand. A damaged file counts as none."""
    for folder in (SHIPPED_FOLDER, cache_folder()):
        with suppress(InputError):
            if (table := _load(folder / f"{spec.key}.npz")).spec == spec:
                return table
    with _guard:
        return _unsaved.get(spec)


def needs_building(spec: TableSpec) -> bool:
    return spec not in _unusable and stored_table(spec) is None


def get_table(spec: TableSpec, progress: Progress = ignore_progress) -> Table:
    """Load the table or build and cache it. Threads and processes that want the same one share a build."""
    if table := stored_table(spec):
        return table
    if spec in _unusable:
        raise NoUsableRange(spec)
    with _turn_to_build(spec, progress):
        if table := stored_table(spec):
            return table
        try:
            table = build_table(spec, progress)
        except NoUsableRange:
            _unusable.add(spec)
            raise
        _keep(table)
        return table


def list_tables() -> Iterator[tuple[Path, Table | InputError]]:
    for folder in (SHIPPED_FOLDER, cache_folder()):
        for path in sorted(folder.glob("*.npz")):
            try:
                yield path, Table.load(path)
            except InputError as error:
                yield path, error


_load = lru_cache(maxsize=64)(Table.load)
_unusable: set[TableSpec] = set()
_unsaved: LRUCache[TableSpec, Table] = LRUCache(64)
_building: WeakValueDictionary[TableSpec, threading.Lock] = WeakValueDictionary()
_guard = threading.Lock()


def _keep(table: Table) -> None:
    try:
        check_cache_room()
        table.save(cache_folder() / f"{table.spec.key}.npz")
    except OSError as error:
        _log.warning(
            "A table is kept only in memory, since %s cannot take it (%s). Make room, or set SBI_DASH_CACHE.",
            cache_folder(),
            error.strerror,
        )
        with _guard:
            _unsaved[table.spec] = table
    _load.cache_clear()


@contextmanager
def _turn_to_build(spec: TableSpec, progress: Progress) -> Iterator[None]:
    """Hold the table's locks. Waiting can be cancelled, and a builder that dies frees them."""
    with _guard:
        among_threads = _building.setdefault(spec, threading.Lock())
    with ExitStack() as held:
        while not among_threads.acquire(timeout=0.1):
            progress(0)
        held.callback(among_threads.release)
        while True:
            try:
                cache_folder().mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(cache_folder() / f"{spec.key}.lock").acquire(timeout=0.1))
            except Timeout:
                progress(0)
                continue
            except OSError:
                pass  # Where nothing can be written, processes have no table to share.
            break
        yield
