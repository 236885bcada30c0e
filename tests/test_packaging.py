import ast
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PACKAGES = ("linreg_lesson", "linreg_teaching")
EXTRA_BY_PATH = {
    "linreg_teaching/grading/": "homework",
    "linreg_teaching/site/": "site",
    "linreg_teaching/course/building.py": "authoring",
}
PRIVATE = [
    "data/cuyaTDS.csv",
    "data/cuyaTDS (1).csv",
    "notebooks/cuyaTDS.csv",
    "notebooks/instructor/private.ipynb",
    "notebooks/source/private.md",
    "notebooks/.ipynb_checkpoints/private.ipynb",
    "grades.csv",
]


def list_package_files(pattern):
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob(pattern))
    ignored = {"__pycache__", "node_modules"}
    return [path for path in paths if path.is_file() and not ignored & set(path.parts)]


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    """The sdist and wheel of a used checkout, with no .gitignore to help."""
    project = tmp_path_factory.mktemp("project")
    for directory in (*PACKAGES, "data", "notebooks"):
        ignore = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / directory, project / directory, ignore=ignore)
    for file in ("pyproject.toml", "LICENSE", "README.md"):
        if (ROOT / file).exists():
            shutil.copy(ROOT / file, project)
    for name in PRIVATE:
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text("private")
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=project, check=True)
    return next(project.glob("dist/*.tar.gz")), next(project.glob("dist/*.whl"))


def test_neither_archive_holds_solutions_or_the_river_record(archives):
    with tarfile.open(archives[0]) as sdist, zipfile.ZipFile(archives[1]) as wheel:
        names = sdist.getnames() + wheel.namelist()
    patterns = ("cuyaTDS", "/instructor/", "/source/", "checkpoints", "grades.csv")
    assert [name for name in names if any(pattern in name for pattern in patterns)] == []


def test_wheel_holds_the_course(archives):
    with zipfile.ZipFile(archives[1]) as wheel:
        names = set(wheel.namelist())
    course_files = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/homework/*.ipynb")]
    course_files += [*ROOT.glob("notebooks/lectures/*.ipynb"), ROOT / "data" / "galton.csv"]
    assert {path.relative_to(ROOT).as_posix() for path in list_package_files("*")} <= names
    assert {f"linreg_lesson/{path.relative_to(ROOT).as_posix()}" for path in course_files} <= names
    assert any("share/jupyter/labextensions/linreg-lesson/package.json" in name for name in names)


def test_unpacked_wheel_finds_its_own_files(archives, tmp_path):
    shutil.unpack_archive(archives[1], tmp_path, "zip")
    code = "import linreg_lesson as ll; print(len(ll.datasets.galton()), ll.paths.NOTEBOOKS)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.strip() == f"481 {tmp_path.resolve() / 'linreg_lesson' / 'notebooks'}"


def test_requirements_pin_every_dependency_within_its_range():
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if "==" in line]
    for dependency in map(Requirement, PROJECT["dependencies"]):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == dependency.name]
        assert versions and all(v in dependency.specifier for v in versions), dependency


def test_an_install_without_extras_excludes_the_pygments_that_garbles_tracebacks():
    [pygments] = [r for r in map(Requirement, PROJECT["dependencies"]) if r.name == "pygments"]
    assert "3.0.0" not in pygments.specifier


def iter_imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_a_declared_dependency():
    providers, undeclared = packages_distributions(), []
    for path in list_package_files("*.py"):
        module_path = path.relative_to(ROOT).as_posix()
        extra = [
            line
            for prefix, name in EXTRA_BY_PATH.items()
            if module_path.startswith(prefix)
            for line in PROJECT["optional-dependencies"][name]
        ]
        declared = {Requirement(line).name for line in PROJECT["dependencies"] + extra}
        for module in set(iter_imports(path)) - sys.stdlib_module_names - set(PACKAGES):
            if not declared & set(map(canonicalize_name, providers.get(module, []))):
                undeclared.append(f"{path.name}: {module}")
    assert undeclared == []
