"""Grade a class. Each result is saved when it completes, so a rerun skips finished files."""

import hashlib
import json
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace
from pathlib import Path

from tqdm import tqdm

from .build.autograder import read_autograder
from .execution.grader import Grader
from .execution.result import Limits, Result
from .execution.sandbox import diagnose_sandbox
from .gradebook.model import Gradebook, open_gradebook
from .gradebook.status import compute_statuses
from .gradebook.store import Record, RecordStore
from .gradebook.updates import apply_results
from .lms.filenames import parse_sender
from .lms.roster import read_roster
from .reports import write_reports
from .sheets import write_atomically
from .submissions.loader import Submission, read_submissions

# A change to this computer may fix these.
_RETRYABLE_STATUSES = ("missing package", "missing file", "crashed")


def grade_submissions(
    build_directory: Path,
    submissions: Path,
    grades_path: Path,
    roster: Path | None = None,
    limits: Limits | None = None,
    jobs: int | None = None,
    sandboxed: bool = True,
) -> Gradebook:
    assignment, files = read_autograder(build_directory)
    if roster:
        read_roster(roster)
    if submissions.is_dir() and submissions.resolve() in grades_path.resolve().parents:
        raise ValueError(
            f"{grades_path} would be among the submissions. Give --out a place outside them."
        )
    store = RecordStore(grades_path)
    by_key = {
        _compute_record_key(submission, store): submission
        for submission in read_submissions(submissions)
    }
    if sandboxed and (reason := diagnose_sandbox()):
        raise ValueError(f"Nothing was graded, because {reason}. To go ahead, add --no-sandbox.")
    try:
        with open_gradebook(grades_path, assignment) as gradebook:
            gradebook.table.write_csv(grades_path)
            if roster:
                write_atomically(gradebook.store.roster_path, roster.read_bytes())
    except OSError as error:
        raise ValueError(
            f"Cannot write {grades_path}: {error.strerror}. Nothing was graded."
        ) from None

    assignment_json = json.dumps(asdict(assignment)).encode()
    digest = hashlib.sha256(b"".join([assignment_json, *files.values()])).hexdigest()
    base_record = Record(build_digest=digest, limits=str(limits := limits or Limits()))
    with Grader(assignment, files, limits, sandboxed) as grader:
        jobs = jobs or min(os.cpu_count() or 1, 8)
        _grade_pending(grader, by_key, gradebook.store, base_record, jobs)
    with open_gradebook(grades_path, assignment) as gradebook:
        apply_results(gradebook, {key: submission.file for key, submission in by_key.items()})
    write_reports(gradebook, grades_path.with_name(f"{grades_path.stem}_feedback"))
    _print_summary(gradebook, grades_path)
    return gradebook


def _compute_record_key(submission: Submission, store: RecordStore) -> str:
    """Return a record key that is stable across downloads, even if Canvas adds LATE to a name."""

    def hash_content(origin: str) -> str:
        return "r" + hashlib.sha256(f"{origin}\n".encode() + submission.content).hexdigest()[:16]

    sender, file_key = parse_sender(submission.file), hash_content(submission.file)
    # Version 0.2 did not parse anonymous and some group names, and stored them under `file_key`.
    if not (sender and submission.content) or store.load_record(file_key):
        return file_key
    return hash_content(sender.account)


def _grade_pending(
    grader: Grader,
    by_key: dict[str, Submission],
    store: RecordStore,
    base_record: Record,
    jobs: int,
) -> None:
    pending_keys = [key for key in by_key if _needs_grading(store.load_record(key), base_record)]
    if graded_count := len(by_key) - len(pending_keys):
        print(f"{graded_count} of {len(by_key)} files are graded already.", flush=True)
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(_grade_submission, grader, by_key[key]): key for key in pending_keys}
        for future in tqdm(
            as_completed(futures), "Grading", len(pending_keys), unit="file", disable=None
        ):
            key, submission = futures[future], by_key[futures[future]]
            typed_id = submission.notebook.student_id
            previous = store.load_record(key) or base_record
            record = replace(
                base_record, file=submission.file, typed_id=typed_id, result=future.result()
            )
            store.save_record(
                key, replace(record, applied_result=previous.applied_result), submission.content
            )
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to go on from here.")
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _needs_grading(record: Record | None, base_record: Record) -> bool:
    if record is None or record.build_digest != base_record.build_digest:
        return True
    if record.result.status in ("timeout", "out of memory"):
        return record.limits != base_record.limits
    return record.result.status in _RETRYABLE_STATUSES


def _grade_submission(grader: Grader, submission: Submission) -> Result:
    if submission.problem:
        return Result("unreadable", errors=[f"This is {submission.problem}."])
    sender = parse_sender(submission.file)
    try:
        return grader.grade_notebook(submission.notebook, sender.account if sender else "")
    except OSError as error:
        return Result("crashed", errors=[f"The grader could not run it: {error}"])


def _print_summary(gradebook: Gradebook, grades_path: Path) -> None:
    statuses = compute_statuses(gradebook)
    counts = Counter(status.entry.row["status"] for status in statuses)
    counts.update(flag.partition(":")[0] for status in statuses for flag in status.flags)
    counts.update("late" for status in statuses if status.is_counted and status.late)
    print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
    if review_count := sum(bool(status.open_issues) for status in statuses):
        print(f"To decide on the marking page: {review_count}")
    print(f"Marks: {grades_path}\nNext: linreg-lesson homework mark {grades_path}")
