"""The compiled steps of reading many rows, against plain Python."""

import numpy as np
import pyarrow as pa
import pytest

from sbi_dash.spikes.readers import load_spikes, read_spikes
from sbi_dash.spikes.readers.paging import Piece, trains_of
from sbi_dash.spikes.readers.text.lines import Block
from sbi_dash.spikes.readers.text.words import words_of_column


@pytest.mark.parametrize("seed", range(30))
def test_each_unit_gets_its_own_times_in_order(seed):
    rng = np.random.default_rng(seed)
    pieces, expected = [], {}
    for _ in range(rng.integers(6)):
        keys = rng.integers(40, size=rng.integers(1, 30)).tolist()  # Two codes may name one unit.
        spikes = rng.choice([0, 1, 255, 256, 257, 512, 20_000])
        codes = rng.choice(len(keys), spikes, p=rng.dirichlet(np.full(len(keys), 0.1)))
        pieces.append(Piece(keys, codes, times := rng.random(spikes)))
        for key in keys:
            expected.setdefault(key, [])
        for code, time in zip(codes.tolist(), times.tolist(), strict=True):
            expected[keys[code]].append(time)
    assert {key: times.tolist() for key, times in trains_of(pieces).items()} == expected


@pytest.mark.parametrize("spikes", [255, 256, 257, 512])
def test_trains_that_end_at_the_edge_of_a_page(spikes):
    times = np.arange(2.0 * spikes)
    trains = trains_of([Piece("asb", np.tile([0, 2], spikes), times)])
    assert [trains[key].tolist() for key in "asb"] == [times[::2].tolist(), [], times[1::2].tolist()]


@pytest.mark.parametrize("longest", [0, 1, 8, 9, 15, 16, 40])
@pytest.mark.parametrize("names", [1, 300, 20_000])
def test_texts_that_differ_in_one_letter_or_in_size_stay_apart(longest, names):
    rng = np.random.default_rng(longest)
    letters = np.array(["\0", "a", "b"], object)[rng.integers(3, size=(names, longest))]
    texts = ["".join(row[: rng.integers(longest + 1)]) for row in letters] + ["a" * longest]
    cells = [texts[index] for index in rng.integers(len(texts), size=30_000)]
    values, codes = words_of_column(pa.array([cell.encode() for cell in cells], pa.binary()))
    assert values == list(dict.fromkeys(cells))
    assert [values[code] for code in codes] == cells


@pytest.mark.parametrize("seed", range(10))
def test_lines_are_counted_and_a_mark_is_found_anywhere(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([1, 2**15 - 1, 2**15, 2**15 + 1, 200_000])
    data = rng.choice(np.frombuffer(b"\n\r\n1", np.uint8), size).tobytes() + b"\n"
    assert Block(1, data).count == len(data.splitlines())
    assert Block(1, data).plain
    for place, mark in zip([0, size, size - 1, size // 2, min(2**15, size)], '"#%/`', strict=True):
        assert not Block(1, data[:place] + mark.encode() + data[place:]).plain


def test_converting_in_place_is_the_same_and_touches_no_file(tmp_path, trains):
    np.save(path := tmp_path / "ticks.npy", np.arange(5.0, 900, 7))
    stored, loaded = path.read_bytes(), load_spikes(path)
    expected = {"ticks": (np.arange(5, 900, 7) / 1000).tolist()}
    for _ in range(2):
        assert trains(loaded.recording(time_unit="ms")) == expected
        assert trains(recording := read_spikes(path, time_unit="ms")) == expected
    assert path.read_bytes() == stored
    assert not recording.units[0].times.flags.writeable
