import pytest

from tools.benchmarks.report import format_row

PEER = {"peer": 20, "peer_name": "bqplot"}


@pytest.mark.parametrize(
    ("ours", "unit", "fields", "expected"),
    [
        (1290, "ms", {}, "1,290 ms | | | |"),
        (5, "ms", PEER | {"target": 3}, "5 ms | 20 ms (bqplot) | 4.00× | 3×: met |"),
        (40, "/s", PEER | {"target": 3}, "40 /s | 20 /s (bqplot) | 2.00× | 3×: missed |"),
        (600, "MB", {"absolute_target": 600}, "600 MB | | | at most 600 MB: met |"),
        (601, "MB", {"absolute_target": 600}, "601 MB | | | at most 600 MB: missed |"),
        (55, "/s", {"absolute_target": 55}, "55 /s | | | at least 55 /s: met |"),
        (54, "/s", {"absolute_target": 55}, "54 /s | | | at least 55 /s: missed |"),
    ],
)
def test_row_reports_peer_and_target_in_separate_columns(ours, unit, fields, expected):
    assert (
        format_row({"label": "case", "ours": ours, "unit": unit} | fields) == f"| case | {expected}"
    )
