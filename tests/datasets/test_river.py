import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pooch
import pytest
from scipy.stats import skew

import linreg_lesson as ll
from linreg_lesson.datasets import RecordNotFoundError, river

RECORD = river._simulate_river().sort_values("date", ignore_index=True)
CSV = RECORD.to_csv().encode()


@pytest.fixture
def search_directories(tmp_path, monkeypatch):
    """Replace the three directories searched for the record with empty ones, in search order."""
    directories = [tmp_path / name for name in ("configured", "data", "cache")]
    for directory in directories:
        directory.mkdir()
    monkeypatch.setenv("LINREG_LESSON_DATA", str(directories[0]))
    monkeypatch.setattr(river, "DATA", directories[1])
    monkeypatch.setattr(pooch, "os_cache", lambda project: directories[2])
    return directories


@pytest.fixture
def server(search_directories, monkeypatch):
    state = SimpleNamespace(requests=0, status=200, body=CSV, can_respond=threading.Event())
    state.can_respond.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            if state.can_respond.is_set():
                self.send_response(state.status)
                self.end_headers()
                self.wfile.write(state.body)
            state.can_respond.wait()

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(river, "URL", f"http://127.0.0.1:{httpd.server_port}/cuyaTDS.csv")
        monkeypatch.setattr(river, "SHA256", hashlib.sha256(CSV).hexdigest())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LINREG_LESSON_OFFLINE")
        yield state
        state.can_respond.set()
        httpd.shutdown()


def test_record_matches_checksum_and_published_coefficients(shared):
    assert hashlib.sha256(ll.datasets.find_cuyahoga_path().read_bytes()).hexdigest() == river.SHA256
    record = ll.datasets.cuyahoga(fallback="simulated")
    assert record.attrs == {"simulated": False, "name": "Cuyahoga River"}
    fit = ll.ols(np.log(record["discharge_cms"]), record["tds_mgL"])
    assert fit.coef == pytest.approx((609.5487272461863, -111.63106902057183), rel=1e-10)


def test_search_order_is_environment_then_data_then_cache(search_directories):
    for directory in reversed(search_directories):
        (directory / "cuyaTDS.csv").write_bytes(CSV)
        assert ll.datasets.find_cuyahoga_path().parent == directory


def test_download_is_cached(server):
    for _ in range(2):
        assert ll.datasets.cuyahoga().equals(RECORD)
    assert server.requests == 1


@pytest.mark.parametrize(
    ("response_overrides", "message"),
    [({"status": 404}, "download failed"), ({"body": b"Log in"}, "SHA-256")],
)
def test_failed_download_is_not_cached(server, search_directories, response_overrides, message):
    vars(server).update(response_overrides)
    with pytest.raises(RecordNotFoundError, match=message):
        ll.datasets.cuyahoga()
    assert not list(search_directories[2].iterdir())


def test_download_times_out(server, monkeypatch):
    server.can_respond.clear()
    monkeypatch.setattr(river, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(RecordNotFoundError, match="Timeout"):
        ll.datasets.cuyahoga()


def test_offline_mode_sends_no_request_and_reports_url_and_directory(
    server, search_directories, monkeypatch
):
    monkeypatch.setenv("LINREG_LESSON_OFFLINE", "1")
    with pytest.raises(FileNotFoundError) as error:
        ll.datasets.cuyahoga()
    assert river.URL in str(error.value)
    assert str(search_directories[1]) in str(error.value)
    assert server.requests == 0


@pytest.mark.parametrize(
    "csv_options",
    [
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "encoding": "utf-8-sig"},
        {"date_format": "%m/%d/%y", "lineterminator": "\r\n", "index": False},
        {"sep": "\t", "date_format": "%d/%m/%Y", "encoding": "utf-16"},
    ],
)
def test_spreadsheet_csv_dialects_are_read(search_directories, csv_options):
    RECORD.sort_values("tds_mgL").to_csv(search_directories[0] / "cuyaTDS.csv", **csv_options)
    pd.testing.assert_frame_equal(ll.datasets.cuyahoga(), RECORD, check_dtype=False)


@pytest.mark.parametrize("content", [b"<html>Not found</html>", CSV[:900], b"a,b\n1,2\n"])
def test_invalid_file_raises_despite_fallback(search_directories, content):
    (search_directories[0] / "cuyaTDS.csv").write_bytes(content)
    with pytest.raises(ValueError, match="is not the Cuyahoga record"):
        ll.datasets.cuyahoga(fallback="simulated")


def test_fallback_is_labelled_as_simulated(search_directories, capsys):
    simulated = ll.datasets.cuyahoga(fallback="simulated")
    assert "Simulated data" in capsys.readouterr().out
    assert simulated.attrs == {"simulated": True, "name": "Simulated river"}
    assert simulated.equals(RECORD)


def test_simulated_river_has_curvature_skew_and_low_influence_outlier():
    flow, solids = RECORD["discharge_cms"].to_numpy(), RECORD["tds_mgL"].to_numpy()
    assert (len(flow), flow.min(), flow.max()) == (70, 1.5, 58)
    linear_fit, fit = ll.ols(flow, solids), ll.ols(np.log(flow), solids)
    assert fit.r2 > linear_fit.r2 + 0.1
    assert ll.f_test(linear_fit, ll.ols(np.column_stack([flow, flow**2]), solids)).p < 0.001
    assert skew(fit.residuals) > 1.5
    outlier = fit.residuals.argmax()
    assert fit.standardized_residuals[outlier] > 4
    assert fit.cooks_distance[outlier] == fit.cooks_distance.max() < 0.25
    fit_without_outlier = ll.ols(np.delete(np.log(flow), outlier), np.delete(solids, outlier))
    assert fit_without_outlier.slope == pytest.approx(fit.slope, rel=0.01)
