"""Check that the pins and every extra resolve on each system: python -m tools.check_resolution"""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin", "linux")
PYTHON_VERSION = (ROOT / ".python-version").read_text("utf-8").strip()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def check_resolution(extra: str, platform: str) -> bool:
    """Return whether the pins resolve to wheels on `platform`, with `extra` unless it is empty."""
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    requirements = [line for line in lines if "==" in line]
    requirements += PROJECT["dependencies"] + PROJECT["optional-dependencies"].get(extra, [])
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--only-binary=:all:"]
    command += [f"--python-version={PYTHON_VERSION}", f"--python-platform={platform}"]
    process = subprocess.run(command, input="\n".join(requirements), capture_output=True, text=True)
    outcome = process.stderr if process.returncode else "resolves to wheels"
    print(f"{extra or 'no extra'} on {platform}: {outcome}")
    return not process.returncode


def main() -> int:
    cases = product(["", *PROJECT["optional-dependencies"]], PLATFORMS)
    with ThreadPoolExecutor(4) as pool:
        return int(not all(list(pool.map(lambda case: check_resolution(*case), cases))))


if __name__ == "__main__":
    sys.exit(main())
