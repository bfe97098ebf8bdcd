import os
from pathlib import Path

import pytest
from hypothesis import settings

from helpers.datasets import demo_virus
from helpers.settings import DEFAULTS, FLAG

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
REAL_DATA = os.environ.get("DATA") and Path(os.environ["DATA"]).resolve()


@pytest.fixture(autouse=True, scope="session")
def default_settings(tmp_path_factory):
    """No test sees the developer's own settings, data or cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [*DEFAULTS, "only", "stored"]:
            patch.delenv(name.upper(), raising=False)
            patch.delenv(FLAG + name.upper(), raising=False)
        patch.setenv("NO_PROXY", "127.0.0.1,localhost")
        patch.chdir(tmp_path_factory.mktemp("project"))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of a real data set. It is never downloaded for a test."""

    def folder(name, archive):
        if not REAL_DATA or not (REAL_DATA / name / archive).exists():
            pytest.skip(f"set DATA to a folder that holds {name}/{archive}")
        return REAL_DATA / name

    return folder


@pytest.fixture(scope="session")
def counts():
    return demo_virus().sample(600)
