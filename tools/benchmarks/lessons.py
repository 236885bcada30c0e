"""Duration of Run All in JupyterLab, from a new kernel until every explorable is interactive."""

import shutil
import time
from collections.abc import Iterator

from linreg_lesson.paths import NOTEBOOKS

from .dragging import start_recorded_lab
from .report import Row


def run_benchmarks() -> Iterator[Row]:
    with start_recorded_lab() as (lab, _):
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            shutil.copy(path, lab.directory)
            notebook = lab.open(path.name)
            notebook.page.wait_for_timeout(3000)  # excludes the initial typesetting
            start = time.perf_counter()
            notebook.run_all()
            label = f"{path.stem} ({path.stat().st_size / 1000:.0f} kB)"
            yield Row(label=label, ours=time.perf_counter() - start, unit="s")
            notebook.close()
