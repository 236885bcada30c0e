"""Run Python with no network, and with access only to its installation and one directory."""

import functools
import os
import shutil
import site
import subprocess
import sys
import tempfile
from pathlib import Path

from linreg_lesson.paths import DATA, PACKAGE

_TEACHING_PACKAGE = Path(__file__).resolve().parents[2]
_PREFIX_ENTRIES = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg")
_SYSTEM_PATHS = (
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share",
)


def build_python_command(module: str) -> list[str]:
    return [sys.executable, "-X", "utf8", "-P", "-m", f"{__package__}.{module}"]


def wrap_command(command: list[str], home: Path) -> list[str]:
    """Wrap `command` in bubblewrap. It can write only in `home`, and starts in `home/work`."""
    arguments = [
        "bwrap",
        "--unshare-all",
        "--cap-drop",
        "ALL",
        "--die-with-parent",
        "--new-session",
    ]
    arguments += ["--proc", "/proc", "--dev", "/dev", "--bind", str(home / "tmp"), "/tmp"]
    for path in _list_readable_paths():
        arguments += ["--ro-bind-try", path, path]
    arguments += [
        "--bind",
        str(home),
        str(home),
        "--chdir",
        str(home / "work"),
        "--remount-ro",
        "/",
    ]
    return [*arguments, "--", *command]


def _list_readable_paths() -> list[str]:
    # Never a whole prefix, nor the package's parent: a teacher's files or sources may be there.
    prefixes = ["/", "/usr", "/usr/local", sys.base_prefix, sys.prefix]
    prefixes += [str(Path(path).parents[1]) for path in _list_symlink_chain(Path(sys.executable))]
    programs = [str(Path(prefix, name)) for prefix in prefixes for name in _PREFIX_ENTRIES]
    return list(
        dict.fromkeys(
            [
                *programs,
                *_SYSTEM_PATHS,
                *_list_site_packages(),
                str(PACKAGE),
                str(_TEACHING_PACKAGE),
                str(DATA),
            ]
        )
    )


def _list_symlink_chain(program: Path) -> list[Path]:
    return [
        program,
        *(_list_symlink_chain(program.parent / program.readlink()) if program.is_symlink() else []),
    ]


def _list_site_packages() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def prepare_home(home: Path, font_cache: Path | None = None) -> dict[str, str]:
    """Create the directories in `home`, and return a minimal environment for running Python."""
    for name in ("work", "tmp"):
        (home / name).mkdir(parents=True)
    for font_list in font_cache.glob("fontlist*.json") if font_cache else ():
        shutil.copy(font_list, home)  # or matplotlib would search for fonts every time
    inherited_names = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH")
    paths = [str(_TEACHING_PACKAGE.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return {
        **{name: os.environ[name] for name in inherited_names if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "MPLCONFIGDIR"), str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP"), str(home / "tmp")),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "PYTHONPATH": os.pathsep.join(p for p in paths if p and p not in site.getsitepackages()),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "Agg",
        "LINREG_LESSON_OFFLINE": "1",
        "PIP_NO_INDEX": "1",  # A leftover `%pip install` must not change the teacher's Python.
    }


@functools.cache
def diagnose_sandbox() -> str:
    """Return why the sandbox is unavailable, or "" if it works."""
    if sys.platform != "linux":
        return "the sandbox, bubblewrap, needs Linux (on Windows, WSL 2 will do)"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap)"
    with tempfile.TemporaryDirectory() as home:
        env = prepare_home(Path(home))
        command = wrap_command([sys.executable, "-c", "import linreg_lesson"], Path(home))
        probe = subprocess.run(command, env=env, capture_output=True, stdin=subprocess.DEVNULL)
    last_error = probe.stderr.decode(errors="replace").strip().rpartition("\n")[-1]
    hint = "on Ubuntu 24.04, load the AppArmor profile bwrap-userns-restrict: see docs/homework.md"
    return f"bubblewrap does not work here ({last_error}; {hint})" if probe.returncode else ""
