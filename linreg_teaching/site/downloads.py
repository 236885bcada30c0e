"""Download files into the cache, and verify their SHA-256."""

import os
from pathlib import Path

import pooch

from .cache import get_cache_directory

TIMEOUT_SECONDS = 60


def report_download(description: str) -> None:
    """Print that `description` is being downloaded, or raise ValueError in offline mode."""
    if os.environ.get("LINREG_LESSON_OFFLINE") == "1":
        raise ValueError(
            f"The site needs {description}, and LINREG_LESSON_OFFLINE=1 forbids a download."
        )
    print(f"Downloading {description}", flush=True)


def fetch_file(url: str, sha256: str) -> Path:
    """Return the cached file with this `sha256`, downloading it from `url` if necessary."""
    path = get_cache_directory() / "downloads" / sha256
    if path.is_file() and pooch.file_hash(str(path)) == sha256:
        return path
    report_download(url)
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
    except ValueError:
        raise ValueError(f"{url} is not the expected file (wrong SHA-256).") from None
    except OSError as error:
        raise ValueError(
            f"{url} could not be downloaded ({type(error).__name__}). "
            "Run the command again: completed downloads are cached."
        ) from None
    return path
