"""Grade a class with `linreg-lesson homework grade`, and with a loop over `otter run`."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from linreg_teaching.grading.build.builder import build_assignment
from tests.teaching.grading.factories import (
    SOURCE_DIRECTORY,
    make_submission,
    run_otter,
    save_notebook,
)

from .report import Row

CLASS_SIZE = 20
PEER_SAMPLE_SIZE = 4  # `otter run` starts afresh for each file, so a few give the time for them all


def run_benchmarks() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        build_directory, submissions = directory / "build", directory / "class"
        grades = directory / "grades.csv"
        assignment = build_assignment(SOURCE_DIRECTORY / "hw1.md", build_directory)
        questions = [question.name for question in assignment.code_questions]
        # `otter run` has no timeout, so no notebook loops. Every third one is half solved.
        files = [
            save_notebook(
                make_submission("hw1", f"s{i}", solved=None if i % 3 else questions[:3]),
                submissions / f"{i:02}.ipynb",
            )
            for i in range(CLASS_SIZE)
        ]

        start = time.perf_counter()
        command = [sys.executable, "-m", "linreg_lesson", "homework", "grade"]
        subprocess.run(
            [*command, build_directory, submissions, "--out", grades],
            check=True,
            capture_output=True,
        )
        our_seconds = time.perf_counter() - start

        start = time.perf_counter()
        peer_scores = [
            run_otter(file, build_directory / "autograder.zip", directory)
            for file in files[:PEER_SAMPLE_SIZE]
        ]
        peer_seconds = (time.perf_counter() - start) * CLASS_SIZE / PEER_SAMPLE_SIZE

        with grades.open(encoding="utf-8-sig") as table:
            scores = [{q: float(row[q]) for q in questions} for row in csv.DictReader(table)]
        if scores[:PEER_SAMPLE_SIZE] != peer_scores:
            raise RuntimeError("The two graders disagree, so their times cannot be compared.")
    return [
        {
            "label": f"Grading {CLASS_SIZE} submissions",
            "ours": our_seconds,
            "peer": peer_seconds,
            "peer_name": f"a loop over otter run, scaled from {PEER_SAMPLE_SIZE} files",
            "unit": "s",
            "target": 8,
        }
    ]
