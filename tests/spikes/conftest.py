import pytest

from sbi_dash.spikes.readers import read_spikes


@pytest.fixture
def write(tmp_path):
    def write(content, name="spikes.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Read text as a file."""
    return lambda content, **options: read_spikes(write(content), **options)


@pytest.fixture
def trains():
    return lambda recording: {unit.name: unit.times.tolist() for unit in recording.units}
