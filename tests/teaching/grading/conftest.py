import time
from types import SimpleNamespace

import pytest

from tests.teaching.grading import factories
from tests.teaching.grading.factories import SOURCE_DIRECTORY, run_homework


@pytest.fixture(scope="session")
def hw1_build(tmp_path_factory):
    """A build of homework 1, and a cell timeout in seconds that is scaled to this machine."""
    directory = tmp_path_factory.mktemp("hw1")
    start = time.monotonic()
    assert run_homework("build", SOURCE_DIRECTORY / "hw1.md", "--out", directory) == 0
    return SimpleNamespace(directory=directory, timeout=round(5 + time.monotonic() - start))


@pytest.fixture(scope="session")
def springs(tmp_path_factory):
    return factories.build_springs(tmp_path_factory.getbasetemp())
