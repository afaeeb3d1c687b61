import io
from pathlib import Path

import pytest

import sbi_dash as sd
from sbi_dash.model.examples import EXAMPLES, TRUE_P

FILES = Path(__file__).parents[2] / "assets" / "examples"


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_shipped_file_is_what_the_code_makes(example):
    made = io.BytesIO()
    sd.write_spikes(example.recording(), made)
    assert (FILES / example.file_name).read_bytes().splitlines() == made.getvalue().splitlines()
    assert made.tell() < 400_000


def test_only_the_unspoilt_example_gets_an_estimate():
    fits = {name: sd.infer(example.recording()) for name, example in EXAMPLES.items()}
    assert [fit.verdict for fit in fits.values()] == ["fits", "rejected", "rejected"]
    low, high = fits["Fits"].interval
    assert low < TRUE_P < high
