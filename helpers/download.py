"""Fetch a large file over a connection that may drop."""

import hashlib
import sys
import time
from pathlib import Path

import requests
from tqdm import tqdm

from helpers.errors import DownloadError

TIMEOUT_SECONDS, TRIES, PAUSE_SECONDS = 20, 3, 1.0


def download(url: str, path: Path, sha256: str, quiet: bool = False) -> Path:
    """The file takes its name only once it is whole. Until then, any later call resumes it."""
    part = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        fetch_with_retries(url, part, quiet)
        with part.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest == sha256:
            return part.replace(path)
        part.unlink()
        cause = "it is not the expected file"
    except OSError as error:
        reply = getattr(error, "response", None)
        cause = (
            type(error).__name__ if reply is None else f"HTTP {reply.status_code} {reply.reason}"
        )
    raise DownloadError(
        f"Could not download {url} ({cause}). Save it as {path.parent.name}/{path.name} in the "
        "data folder, or try again when online."
    )


def fetch_with_retries(url: str, part: Path, quiet: bool) -> None:
    """Only a try that gets no further counts as failed."""
    failures, furthest = 0, 0
    while True:
        try:
            return fetch_rest(url, part, quiet)
        except requests.RequestException:
            failures = 0 if size(part) > furthest else failures + 1
            furthest = max(furthest, size(part))
            if failures == TRIES:
                raise
            time.sleep(PAUSE_SECONDS * failures)


def fetch_rest(url: str, part: Path, quiet: bool) -> None:
    headers = {"Range": f"bytes={size(part)}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if response.status_code == 416:  # nothing is left to send
            return
        response.raise_for_status()
        left = int(response.headers.get("Content-Length", 0))
        style = {"desc": "download", "leave": False, "disable": quiet, "file": sys.stdout}
        with (
            part.open("ab" if response.status_code == 206 else "wb") as file,
            tqdm.wrapattr(file, "write", left, **style) as counted,
        ):
            for chunk in response.iter_content(2**16):
                counted.write(chunk)


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
