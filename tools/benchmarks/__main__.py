"""Run the benchmarks and print their tables: python -m tools.benchmarks [fitting dragging ...]"""

import importlib
import os
import sys

from .report import format_header, format_row

SUITES = ("fitting", "reading", "dragging", "explorables", "lessons", "starting", "grading", "site")
SITE_SUITES = ("site.visits", "site.weights", "site.drags")

os.environ["LINREG_LESSON_OFFLINE"] = "1"
for name in sys.argv[1:] or SUITES:
    for suite in SITE_SUITES if name == "site" else [name]:
        print(f"\n{format_header(suite)}")
        for row in importlib.import_module(f"{__package__}.{suite}").run_benchmarks():
            print(format_row(row), flush=True)
