import errno
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

import sbi_dash as sd
from sbi_dash.inference.tables import store
from sbi_dash.inference.tables.build import build_table
from sbi_dash.inference.tables.catalogue import SHIPPED, spec_for
from sbi_dash.inference.tables.default_figures import default_figures
from sbi_dash.inference.tables.grid import choose_grid
from sbi_dash.inference.tables.spec import TableSpec, settings_of, simulate_graph
from sbi_dash.inference.tables.table import Table
from sbi_dash.parallel import Workers

SMALL = TableSpec("default", settings_of(sd.Model(n=100, w=0.04)), graphs=3, steps=8000, nodes=8)


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """An empty cache, and the list of the tables built since."""
    built = []
    monkeypatch.setenv("SBI_DASH_CACHE", str(tmp_path))
    monkeypatch.setattr(
        store, "build_table", lambda spec, progress: (built.append(spec), build_table(spec, progress))[1]
    )
    return built


def test_every_shipped_table_is_there_and_small():
    files = sorted(store.SHIPPED_FOLDER.glob("*.npz"))
    assert [file.stem for file in files] == sorted(spec.key for spec in SHIPPED)
    assert sum(file.stat().st_size for file in files) < 3e6


def test_the_papers_table_has_the_papers_size_and_says_so():
    with np.load(store.SHIPPED_FOLDER / f"{SHIPPED[0].key}.npz", allow_pickle=False) as archive:
        spec = json.loads(str(archive["spec"]))
        assert (archive["format_version"], spec["steps"], dict(spec["settings"])["n"]) == (1, 10**6, 1000)
        np.testing.assert_allclose(archive["p"], 0.005 + 0.001 * np.arange(96))
        assert archive["rate_graph_means"].shape == (96, len(archive["lengths"]), 50)
        assert (archive["rate_defined"] == 50_000).all()


@pytest.mark.parametrize(("node", "graph"), [(0, 0), (71, 49)])
def test_todays_code_reproduces_a_graph_of_the_papers_table(node, graph):
    table = store.get_table(SHIPPED[0])
    trains = simulate_graph(table.spec, node, table.p[node], graph)
    for name, values in (("rate", [t.rates for t in trains]), ("shape", [t.shapes for t in trains])):
        np.testing.assert_allclose(
            table.figures[f"{name}_graph_means"][node, :, graph], np.nanmean(values, axis=1), rtol=1e-6
        )


def test_todays_code_reproduces_a_row_of_a_default_table():
    table = store.get_table(SHIPPED[4])
    np.testing.assert_allclose(choose_grid(table.spec, lambda _: None), table.p)
    graphs = [simulate_graph(table.spec, 5, table.p[5], graph)[-1] for graph in range(table.spec.graphs)]
    for name, value in default_figures(graphs).items():
        assert table.figures[name][5, -1] == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize("kind", ["paper", "default"])
def test_the_number_of_workers_changes_nothing_and_the_file_keeps_everything(kind, tmp_path):
    spec = replace(SMALL, kind=kind)
    one = build_table(spec, workers=Workers(1))
    build_table(spec, workers=Workers(3)).save(tmp_path / "table.npz")
    three = Table.load(tmp_path / "table.npz")
    assert three.spec == spec
    np.testing.assert_equal(one.figures, three.figures)
    assert [path.name for path in tmp_path.iterdir()] == ["table.npz"]


@pytest.mark.parametrize(
    "changes",
    [
        {"n": 999},
        {"w": 0.0101},
        {"baseline": 1e-4},
        {"decay": 0.99},
        {"phi": "saturating"},
        {"reciprocal": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("kind", ["paper", "default"])
def test_a_table_never_serves_another_model(kind, changes):
    spec = spec_for(kind, sd.Model(**changes), 0.1)
    assert spec not in SHIPPED
    assert changes.items() <= dict(spec.settings).items()


def test_visitors_who_want_one_table_share_one_build(builds):
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(store.get_table, [SMALL] * 4))
    assert builds == [SMALL]
    assert all(np.array_equal(table.p, tables[0].p) for table in tables)


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:900] + bytes(300) + b[1200:]]
)
def test_a_damaged_cache_entry_is_rebuilt(builds, damage):
    store.get_table(SMALL)
    path = store.cache_folder() / f"{SMALL.key}.npz"
    path.write_bytes(damage(path.read_bytes()))
    np.testing.assert_equal(store.get_table(SMALL).figures, Table.load(path).figures)
    assert len(builds) == 2


def test_a_cancelled_build_leaves_no_table_and_blocks_nobody(builds):
    def cancel(fraction):
        if fraction > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        store.get_table(SMALL, cancel)
    assert store.stored_table(SMALL) is None
    assert store.get_table(SMALL).spec == SMALL


def test_works_without_a_writable_cache_folder(builds, monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SBI_DASH_CACHE", str(tmp_path / "file"))
    spec = replace(SMALL, seed=99)
    assert store.get_table(spec).spec == store.get_table(spec).spec == spec
    assert builds == [spec]
    assert "SBI_DASH_CACHE" in caplog.text


@pytest.mark.parametrize("cause", ["No space left", "SBI_DASH_MAX_CACHE_BYTES"])
def test_a_full_cache_keeps_its_tables_and_new_ones_stay_in_memory(builds, monkeypatch, caplog, cause):
    store.get_table(SMALL)
    if cause.startswith("SBI"):
        monkeypatch.setenv(cause, "1000")
    else:
        monkeypatch.setattr(np, "savez_compressed", Mock(side_effect=OSError(errno.ENOSPC, cause)))
    spec = replace(SMALL, seed=len(cause))
    assert store.get_table(spec) is store.get_table(spec)
    assert builds == [SMALL, spec]
    assert [path.stem for path in store.cache_folder().parent.rglob("*.npz")] == [SMALL.key]
    assert cause in caplog.text


def test_a_newer_format_is_named(tmp_path):
    np.savez(tmp_path / "new.npz", format_version=2)
    with pytest.raises(sd.InputError, match="format 2"):
        Table.load(tmp_path / "new.npz")
