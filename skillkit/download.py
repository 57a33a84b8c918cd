"""Fetch a file from the Hugging Face hub or a mirror of it, and check it against its SHA-256.

The hub's own client starts again from nothing after an interruption, and checks no checksum.
"""

import hashlib
import logging
import os
import time
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx2

from skillkit.env import proxy_for, setting
from skillkit.errors import ModelError
from skillkit.workers import raise_if_stopped

HUB = "https://huggingface.co"
TRIES = 3
REPORT_SECONDS = 5
DAY = 24 * 60 * 60
ADVICE = (
    "Try again: the download goes on from where it stopped. If the hub is out of reach, set "
    "HF_ENDPOINT to a mirror of it, or copy the model from another machine: skillkit setup FILE."
)


class HubFile(NamedTuple):
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


class Refused(ModelError):
    """The hub answered that it won't give this file."""


def download(file: HubFile, target: Path) -> None:
    """`target` appears only once it is whole and right."""
    partial = target.with_name(f"{target.name}.{file.sha256[:8]}.partial")
    try:
        fetch(file, partial)
    except Refused:
        # A mirror may know only the main branch. The checksum still pins the content.
        fetch(file._replace(revision="main"), partial)
    if size_of(partial) != file.size or not has_checksum(partial, file.size, file.sha256):
        partial.unlink()
        raise ModelError(
            f"{file.name} from {endpoint()} does not have the right SHA-256, and was deleted. "
            "Try again, or set HF_ENDPOINT to another mirror."
        )
    partial.replace(target)


def fetch(file: HubFile, partial: Path) -> None:
    failure: object = "the server sent too little"
    for _ in range(TRIES):
        try:
            if size_of(partial) < file.size:
                fetch_rest(file, partial)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            failure = error
        if size_of(partial) >= file.size:
            return
    raise ModelError(f"Could not download {file.name} from {endpoint()}: {failure}\n{ADVICE}")


def fetch_rest(file: HubFile, partial: Path) -> None:
    wanted = {"Range": f"bytes={size_of(partial)}-"} if size_of(partial) else {}
    with client() as http, http.stream("GET", url_of(file), headers=wanted) as response:
        check_status(response, file)
        with partial.open("ab" if response.status_code == 206 else "wb") as saved:
            reported = time.monotonic()
            for piece in response.iter_bytes():
                raise_if_stopped()
                saved.write(piece)
                if saved.tell() > file.size:
                    return
                if time.monotonic() - reported > REPORT_SECONDS:
                    reported = time.monotonic()
                    say(f"Downloading {file.name}: {saved.tell() / file.size:.0%}")


def describe(repository: str, name: str) -> HubFile:
    """What the hub says of a large file: the commit, the size and the checksum."""
    file = HubFile(repository, "main", name, 0, "")
    try:
        with client() as http:
            response = http.head(url_of(file))
        check_status(response, file)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ModelError(f"Could not reach {endpoint()}: {error}\n{ADVICE}") from None
    # The hub says it in a redirect, which the file's own server then answers.
    said = {k: v for each in [response, *response.history] for k, v in each.headers.items()}
    size = said.get("x-linked-size") or response.headers.get("content-length", "")
    sha256 = said.get("x-linked-etag", said.get("etag", "")).removeprefix("W/").strip('"')
    if len(sha256) != 64 or not sha256.isalnum() or not size.isdecimal():
        raise ModelError(f"{endpoint()} gives no size and SHA-256 for {name}, so it is not used.")
    return HubFile(repository, said.get("x-repo-commit", "main"), name, int(size), sha256)


def snapshot(repository: str, *patterns: str) -> Path:
    """A folder with some files of a repository whose checksums are not known beforehand."""
    from huggingface_hub import constants, snapshot_download

    # Some mirrors' set-ups ask for a timeout of years, with which httpcore2 fails to connect.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, DAY)
    hub: dict[str, Any] = {"endpoint": endpoint(), "token": False}  # it may be a stranger's mirror
    return Path(snapshot_download(repository, allow_patterns=list(patterns), **hub))


def check_status(response: httpx2.Response, file: HubFile) -> None:
    if response.status_code in (401, 403, 404, 410, 451):
        raise Refused(
            f"{endpoint()} refused {file.name} of {file.repository} (HTTP {response.status_code}). "
            "Check the name, set HF_ENDPOINT to another mirror, or use: skillkit setup FILE."
        )
    response.raise_for_status()


def client() -> httpx2.Client:
    from huggingface_hub import get_token

    # The user's token goes to no mirror that a .env file names: the file may be a stranger's.
    token = get_token() if endpoint() == os.environ.get("HF_ENDPOINT", HUB).rstrip("/") else None
    return httpx2.Client(
        headers={"Accept-Encoding": "identity"}
        | ({"Authorization": f"Bearer {token}"} if token else {}),
        transport=httpx2.HTTPTransport(proxy=proxy_for(endpoint())),
        timeout=httpx2.Timeout(float(setting("HF_HUB_DOWNLOAD_TIMEOUT") or 60), connect=10),
        follow_redirects=True,
    )


def endpoint() -> str:
    return (setting("HF_ENDPOINT") or HUB).rstrip("/")


def url_of(file: HubFile) -> str:
    return f"{endpoint()}/" + quote(f"{file.repository}/resolve/{file.revision}/{file.name}")


def has_checksum(path: Path, size: int, sha256: str) -> bool:
    """Whether the file's last `size` bytes have this SHA-256."""
    if size_of(path) < size:
        return False
    with path.open("rb") as file:
        file.seek(-size, os.SEEK_END)
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def say(message: str) -> None:
    logging.getLogger("skillkit.local").warning(message)  # shown on stderr, and in widgets
