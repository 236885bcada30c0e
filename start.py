"""Install the course into .venv, if that is still to do, and run it.

python start.py [ARGUMENTS]         linreg-lesson, which by default opens the first lesson
python start.py test [ARGUMENTS]    pytest; --quick leaves out the slow tests
"""

from __future__ import annotations

import ast
import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 15):
    sys.exit(
        f"The course needs Python 3.15 or later, and this is {sys.version.split()[0]}. "
        "Get a newer one from https://www.python.org/downloads/"
    )

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
UV = "uv==0.14.1"  # installs the rest several times sooner than pip
EXTRAS = {
    "test": ["dev", "homework", "site"],
    "homework": ["homework"],
    "site": ["site"],
    "build": ["authoring"],
}
INSTALL_INPUTS = [
    "requirements.txt",
    "pyproject.toml",
    "linreg_teaching/jupyter/settings/*/**/*.*",
    "linreg_teaching/jupyter/labextensions/**/*.*",
]
# uv does not read pip's settings, so those that say where packages come from are passed on.
PIP_SOURCES = {
    "index-url": "--default-index",
    "extra-index-url": "--index",
    "find-links": "--find-links",
    "trusted-host": "--allow-insecure-host",
}


def hash_install_inputs() -> str:
    """Return a hash of the project's path and of the files that an install copies or reads."""
    files = [path for pattern in INSTALL_INPUTS for path in sorted(ROOT.glob(pattern))]
    contents = [path.read_bytes() for path in files if path.is_file()]
    return hashlib.sha256(b"".join([bytes(ROOT), *contents])).hexdigest()


def run_step(
    label: str, *arguments: str, environment: dict[str, str] | None = None
) -> tuple[int, str]:
    """Run `python -m` in .venv, printing a dot each second. Return its exit code and output."""
    print(f"  {label} ", end="", flush=True)
    with subprocess.Popen(
        [PYTHON, "-m", *arguments],
        cwd=ROOT,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=1)
            except subprocess.TimeoutExpired:
                print(".", end="", flush=True)
            else:
                print(" not done" if process.returncode else " done", flush=True)
                return process.returncode, output


def read_pip_settings() -> dict[str, str]:
    output = subprocess.check_output([PYTHON, "-m", "pip", "config", "list"], errors="replace")
    settings = dict(line.split("=", 1) for line in output.splitlines())
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # later sections override earlier ones
        for key, value in settings.items()
        if key.startswith(section)
    }


def install_with_uv(requirements: list[str], reinstall: bool) -> bool:
    settings = read_pip_settings()
    if "no-index" in settings or run_step("Getting the installer", "pip", "install", UV)[0]:
        return False
    options = ["--no-config", "--index-strategy=unsafe-best-match"]  # to choose as pip does
    options.append("--reinstall" if reinstall else "--reinstall-package=linreg-lesson")
    for name, option in PIP_SOURCES.items():
        options += [f"{option}={value}" for value in settings.get(name, "").split()]
    variables = {"SSL_CERT_FILE": "cert", "HTTPS_PROXY": "proxy"}
    environment = {name: settings[key] for name, key in variables.items() if key in settings}
    command = ["uv", "pip", "install", f"--python={PYTHON}", *options, *requirements]
    return not run_step(
        "Installing JupyterLab and the libraries", *command, environment=environment
    )[0]


def is_venv_current() -> bool:
    """Return whether .venv exists and has the running Python's minor version."""
    version_check = f"import sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    return PYTHON.exists() and subprocess.call([PYTHON, "-c", version_check]) == 0


def install_course(extras: list[str]) -> None:
    state_file, unfinished = VENV / "installed.txt", VENV / "unfinished.txt"
    inputs_hash = hash_install_inputs()
    needed = {inputs_hash, *extras}
    installed = set(state_file.read_text("utf-8").split()) if state_file.exists() else set()
    interrupted = unfinished.exists()
    if PYTHON.exists() and needed <= installed and not interrupted:
        return

    print(f"Installing the course into {VENV}. This is needed only once.", flush=True)
    if not is_venv_current():
        installed = set()
        venv.create(VENV, clear=True, symlinks=not WINDOWS)
    unfinished.touch()
    if run_step("Setting up Python", "ensurepip")[0]:
        sys.exit("Could not set up pip. On Debian or Ubuntu, run: sudo apt install python3-venv")
    requirements = ["-r", "requirements.txt", *(["-e", f".[{','.join(extras)}]"] if extras else [])]
    exit_code, output = 0, ""
    if not install_with_uv(requirements, interrupted):
        options = ["--ignore-installed"] if interrupted else []  # a package may be incomplete
        exit_code, output = run_step(
            "Installing with pip", "pip", "install", "-q", *requirements, *options
        )
    if exit_code:
        if exit_code > 0 and not interrupted:
            unfinished.unlink()  # pip exited normally, so the previous install is intact
        sys.exit(
            f"{output}\nThe install failed; the reason is above. Check the network and run this "
            f"again. To start afresh, delete {VENV}."
        )
    state_file.write_text(" ".join(needed | (installed if inputs_hash in installed else set())))
    unfinished.unlink()


def main(arguments: list[str]) -> int:
    subcommand = arguments[0] if arguments else ""
    install_course(EXTRAS.get(subcommand, []))
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    os.environ.setdefault("LINREG_LESSON_FOLDER", str(ROOT / "my-course"))
    os.environ["LINREG_LESSON_COMMAND"] = "python start.py"
    if subcommand == "test":
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "linreg_lesson", *arguments]
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is handled by JupyterLab
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to finish the install.")
    except OSError as error:
        sys.exit(f"Could not set up the course in {ROOT}: {error}")
