import pytest


@pytest.fixture(scope="session", autouse=True)
def _own_cache_folder(tmp_path_factory):
    """Tests, and the servers that they start, never touch the user's tables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SBI_DASH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
