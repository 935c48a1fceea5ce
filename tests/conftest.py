"""A cache folder for each test, and Hypothesis profiles: pytest --hypothesis-profile long --hypothesis-seed N"""

import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

# The matrices are tiny, and BLAS threads only fight with the other test workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "quick", max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=100, derandomize=False)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _cache_for_wider_fixtures(tmp_path_factory):
    os.environ["DERIVATIONS_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, or what another test left there. It is made when it is first needed."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(folder))
    return folder
