"""Downloads, against a server on loopback."""

import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from helpers.datasets import alphabets, load_alphabets, load_virus, virus
from helpers.errors import DownloadError, InputError
from helpers.notebook import Page, Settings


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


VIRUS = zipped({f"dataset/2011-0{m}.txt": "0.65 0:1 \r\n0.66 481:2 \r\n" * 5 for m in (1, 2)})
IMAGES = np.random.default_rng(0).integers(256, size=(3 * 40, 28, 28), dtype=np.uint8)
LETTERS = zipped(
    {
        f"gzip/emnist-{part}-test-{kind}-ubyte.gz": gzip.compress(bytes(header) + array.tobytes())
        for part, rows in (("byclass", slice(80)), ("bymerge", slice(120)))
        for kind, header, array in (
            ("images-idx3", 16, IMAGES[rows]),
            ("labels-idx1", 8, (np.arange(120, dtype=np.uint8) % 40)[rows]),
        )
    }
)


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            self.send_response(served.status)
            self.send_header("Content-Length", str(len(served.body) + served.withheld))
            self.end_headers()
            self.wfile.write(served.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.body, served.status, served.withheld, served.requests = VIRUS, 200, 0, 0
        for module in (virus, alphabets):
            monkeypatch.setattr(module, "URL", f"http://127.0.0.1:{served.server_port}/a.zip")
        monkeypatch.setattr(virus, "N_ROWS", 20)
        monkeypatch.setattr(alphabets, "N_TRAIN", 2)
        monkeypatch.setattr(alphabets, "N_TEST", 1)
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def test_virus_is_downloaded_once(server, tmp_path):
    (tmp_path / "virus").mkdir()
    (tmp_path / "virus" / "tmpk2x_9a1b").write_bytes(VIRUS[:50])  # left by a killed download
    first, again = load_virus(tmp_path / "virus"), load_virus(tmp_path / "virus")
    assert server.requests == 1
    assert np.array_equal(first.y_train, again.X_train[:, 481].toarray().ravel() == 2)
    assert set(first.months["train"].astype(str)) == {"2011-01", "2011-02"}


def test_letters_are_checked_transposed_and_distinct(server, tmp_path, monkeypatch):
    server.body = LETTERS
    with pytest.raises(DownloadError, match="not the expected file"):
        load_alphabets(tmp_path)
    assert not list(tmp_path.iterdir())

    monkeypatch.setattr(alphabets, "SHA256", hashlib.sha256(LETTERS).hexdigest())
    data = load_alphabets(tmp_path)
    found = np.concatenate([X[y == 0] for X, y in data.sets.values()])
    assert {(255 * row).round().astype(np.uint8).tobytes() for row in found} == {
        image.T.tobytes() for image in IMAGES[10::40]
    }


@pytest.mark.parametrize(
    "fault",
    [
        {"withheld": 99},
        {"status": 404},
        {"body": b"<html>Sign in</html>"},
        {"body": zipped({"2011-01.txt": "1 0:1"})},
    ],
    ids=["cut off", "not found", "a web page", "too few rows"],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault):
    vars(server).update(fault)
    with pytest.raises(DownloadError, match="Save it as"):
        load_virus(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_notebook_goes_on_with_demo_data_only_if_the_download_fails(server, tmp_path):
    server.status = 503
    page = Page("virus", Settings(data=tmp_path))
    assert page.data.is_demo
    assert "not the real ones. Could not download" in page.warnings[0]

    (tmp_path / "virus" / "dataset.zip").write_bytes(VIRUS[:-30])
    with pytest.raises(InputError, match=r"dataset\.zip is damaged"):
        Page("virus", Settings(data=tmp_path))
    assert Page("virus", Settings(data=tmp_path, demo=True)).data.is_demo
    assert server.requests == 1
