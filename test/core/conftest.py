import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """Tests neither see nor touch the user's models and cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STREETTEXT_HOME", str(tmp_path_factory.mktemp("home")))
        yield
