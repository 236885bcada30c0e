"""The website's benchmarks. SITE may name a site that is already built."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linreg_teaching.site.build import build_site
from tools.website import SiteServer, serve_site


@contextmanager
def serve_built_site() -> Iterator[SiteServer]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        if not (site := os.environ.get("SITE")):
            build_site(Path(temporary_directory))
        with serve_site(Path(site or temporary_directory)) as server:
            yield server
