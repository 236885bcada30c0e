import os
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
RECORD = SHARED / "reference" / "cuyahoga"

os.environ["LINREG_LESSON_OFFLINE"] = "1"
if RECORD.is_dir():
    os.environ["LINREG_LESSON_DATA"] = str(RECORD)


@pytest.fixture(scope="session")
def shared():
    """The directory of third-party reference files, which the repository does not hold."""
    if not SHARED.is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return SHARED


@pytest.fixture(scope="session")
def extract_release(tmp_path_factory):
    """A function that returns the source tree of a released commit."""

    @cache
    def extract_tree(commit):
        directory = tmp_path_factory.mktemp(f"release-{commit}")
        command = ["git", "archive", "--output", directory / "tree.zip", commit]
        if subprocess.run(command, cwd=Path(__file__).parents[1]).returncode:
            pytest.skip(f"the git history lacks commit {commit}")
        with zipfile.ZipFile(directory / "tree.zip") as archive:
            archive.extractall(directory / "tree")
        return directory / "tree"

    return extract_tree


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """CI has every tool and reference file, so there a skipped test fails."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {call.excinfo.value}"
    return report


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path.name == "browser") or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
