"""Downloads, against a server on loopback."""

import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from support import ROOT, as_idx, wait_until

from helpers import download, project
from helpers.datasets import alphabets, load_alphabets
from helpers.errors import DownloadError, InputError
from helpers.notebook.sources import load
from helpers.settings import Settings


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


IMAGES = np.random.default_rng(0).integers(256, size=(3 * 40, 28, 28), dtype=np.uint8)
ARRAYS = {"images-idx3": IMAGES, "labels-idx1": np.arange(120, dtype=np.uint8) % 40}
LETTERS = zipped(
    {
        f"gzip/emnist-{part}-test-{kind}-ubyte.gz": gzip.compress(as_idx(array[:n_rows]))
        for part, n_rows in (("byclass", 80), ("bymerge", 120))
        for kind, array in ARRAYS.items()
    }
)


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers["Range"][len("bytes=") : -1]) if served.resumes else 0
            served.starts.append(start)
            self.send_response(served.statuses.pop() if served.statuses else 206 if start else 200)
            self.send_header("Content-Length", str(len(served.body) - start))
            self.end_headers()
            self.wfile.write(served.body[start:][: served.cuts.pop() if served.cuts else None])

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        vars(served).update(body=LETTERS, statuses=[], cuts=[], resumes=True, starts=[])
        monkeypatch.setattr(alphabets, "URL", f"http://127.0.0.1:{served.server_port}/a.zip")
        monkeypatch.setattr(alphabets, "SHA256", hashlib.sha256(LETTERS).hexdigest())
        monkeypatch.setattr(alphabets, "N_TRAIN", 2)
        monkeypatch.setattr(alphabets, "N_TEST", 1)
        monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def test_letters_are_downloaded_once_upright_and_distinct(server, tmp_path):
    load_alphabets(tmp_path)
    data = load_alphabets(tmp_path)
    assert server.starts == [0]
    found = np.concatenate([X[y == 0] for X, y in data.sets.values()])
    assert {(255 * row).round().astype(np.uint8).tobytes() for row in found} == {
        image.T.tobytes() for image in IMAGES[10::40]
    }


@pytest.mark.parametrize("resumes", [True, False])
def test_a_cut_transfer_goes_on_from_where_it_stopped(server, tmp_path, resumes):
    vars(server).update(cuts=[70_000, 70_000], resumes=resumes)
    load_alphabets(tmp_path)
    assert (tmp_path / "gzip.zip").read_bytes() == LETTERS
    assert server.starts == ([0, 2**16, 2**17] if resumes else [0, 0, 0])


def test_a_busy_server_is_tried_again(server, tmp_path):
    server.statuses = [503, 503]
    assert len(load_alphabets(tmp_path).y_test) == 26


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"statuses": [404] * 9}, "HTTP 404 Not Found"), ({"body": b"<html>"}, "not the expected")],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(server, tmp_path, fault, message):
    vars(server).update(fault)
    with pytest.raises(DownloadError, match=f"{message}.*Save it as"):
        load_alphabets(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_notebook_goes_on_with_demo_data_only_if_the_download_fails(server, tmp_path):
    server.statuses = [503] * 9
    data, warnings = load("alphabets", Settings(data=tmp_path))
    assert data.source.startswith("DEMO") and "real ones. Could not download" in warnings[0]
    (tmp_path / "alphabets" / "gzip.zip").write_bytes(LETTERS[:-30])
    with pytest.raises(InputError, match=r"gzip\.zip is damaged"):
        load("alphabets", Settings(data=tmp_path))


def test_the_letters_arrive_while_an_earlier_notebook_runs(server, tmp_path, monkeypatch):
    paths, archive = project.notebooks_in(ROOT), tmp_path / "alphabets" / "gzip.zip"
    monkeypatch.setattr(project, "execute", lambda *_: None)
    list(project.run(paths[:5], Settings(data=tmp_path)))
    assert not server.starts
    monkeypatch.setattr(project, "execute", lambda *_: wait_until(archive.exists, 20))
    list(project.run([paths[0], paths[5]], Settings(data=tmp_path)))
    assert server.starts == [0]
