"""Find a model's GGUF file: on disk, on the hub, or converted from a checkpoint."""

import platform
import shutil
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout

from skillkit.download import Refused, describe, download, has_checksum, say
from skillkit.env import setting
from skillkit.errors import ModelError
from skillkit.local.catalog import BUILT_IN, KNOWN, KnownModel

EXTRA = ("xllamacpp", "gguf", "huggingface_hub", "ml_dtypes", "safetensors")


def locate(name: str, agreed: bool = False, source: str | Path | None = None) -> Path:
    """The file behind a model's name. It is fetched if it is not here yet."""
    if problem := cannot_run():
        raise ModelError(problem)
    target, model = place_of(name), KNOWN.get(name.lower())
    if source and not model:
        raise ModelError(f"Only {', '.join(KNOWN)} are set up from a file. Use local:{source}.")
    if target.is_file():
        return target
    if not model:
        owner, repository, file = name.removeprefix("local:").split("/", 2)
        found = describe(f"{owner}/{repository}", file)
        announce(name, f"{file}, a download of {found.size / 1e9:.1f} GB", agreed)
        return make_once(target, lambda: download(found, target))
    if given := source or setting("SKILLKIT_WEIGHTS"):
        return make_once(target, lambda: take(model, Path(given).expanduser(), target))
    announce(name, model.about, agreed)
    return make_once(target, lambda: fetch(model, target))


def place_of(name: str) -> Path:
    """Where the model's file is, or will be once it is fetched."""
    if model := KNOWN.get(name.lower()):
        return cache_folder() / model.file
    path = Path(name.removeprefix("local:")).expanduser()
    if path.is_file():
        return path.resolve()
    is_local = name.startswith("local:.") or path.anchor or ".." in path.parts
    if len(path.parts) < 3 or is_local or Path(path.parts[0]).is_dir():
        raise ModelError(
            f"There is no file {path}. Write local:smollm2 for the small model, local:<path>.gguf "
            "for a file on disk, or local:<owner>/<repository>/<file>.gguf for one on the hub."
        )
    return cache_folder() / "hub" / path


def is_built_in(path: Path) -> bool:
    return path == cache_folder() / BUILT_IN.file or BUILT_IN.is_copy(path)


def cache_folder() -> Path:
    from huggingface_hub import cached_assets_path

    return cached_assets_path("skillkit")


def cannot_run() -> str:
    """Why this machine can't run a local model, or ""."""
    instead = "set SKILLKIT_MODEL to a provider, or to a server such as `skillkit serve` or Ollama."
    if missing := [module for module in EXTRA if find_spec(module) is None]:
        return (
            f"The local model needs {missing[0]}, which is not installed. In skillkit's folder, "
            'run: pip install ".[local]". The engine is built for Linux, macOS and x86-64 Windows. '
            f"Anywhere else, {instead}"
        )
    features = import_module("numpy._core._multiarray_umath").__cpu_features__
    if platform.machine().lower() in ("x86_64", "amd64") and not features["AVX2"]:
        return f"This processor has no AVX2, which the engine needs. Instead, {instead}"
    return ""


def announce(name: str, about: str, agreed: bool) -> None:
    """In a notebook, a changed word in a cell must not start gigabytes."""
    if "ipykernel" in sys.modules and not agreed and setting("SKILLKIT_DOWNLOAD").lower() != "yes":
        raise ModelError(
            f"This question has no recorded reply, so it needs the model: {about}. To download it, "
            "run this in a cell, and ask again:\n\n"
            f"    from skillkit import local; local.setup({name!r})\n\n"
            "To get back to the recording, undo your change, restart the kernel, and run the "
            "cells from the top."
        )
    say(f"Getting the model: {about}.")


def make_once(target: Path, make: Callable[[], None]) -> Path:
    """Of several processes that need the file, one makes it and the others wait."""
    lock = FileLock(target.with_suffix(".lock"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Another process is getting the model. Waiting for it.")
            lock.acquire()
        if not target.exists():
            make()
    except OSError as error:
        raise ModelError(f"Could not write {target}: {error}. HF_HOME moves the cache.") from error
    finally:
        lock.release()
        target.with_suffix(".draft").unlink(missing_ok=True)
    return target


def fetch(model: KnownModel, target: Path) -> None:
    if model.ready:
        try:
            return download(model.ready, target)
        except Refused:
            say("The hub refuses the ready file. Fetching the checkpoint to convert it.")
    folder = target.with_suffix(".checkpoint")
    folder.mkdir(exist_ok=True)
    for file in model.checkpoint:
        if not (folder / file.name).exists():
            download(file, folder / file.name)
    convert_to(target, model, folder)
    shutil.rmtree(folder)


def take(model: KnownModel, source: Path, target: Path) -> None:
    """Use a copy that the user has: the GGUF file, or a folder with the checkpoint."""
    if source.is_dir():
        for file in model.checkpoint:
            if not has_checksum(source / file.name, file.size, file.sha256):
                raise ModelError(
                    f"{source} has no whole {file.name} from {file.repository}. It needs "
                    f"{', '.join(each.name for each in model.checkpoint)}."
                )
        return convert_to(target, model, source)
    if not source.is_file():
        raise ModelError(f"There is no file or folder {source}.")
    draft = Path(shutil.copyfile(source, target.with_suffix(".draft")))
    if not model.is_copy(draft):
        raise ModelError(
            f"{source} is not a whole copy of {model.file}: its SHA-256 differs. Copy it again. "
            f"If it is another model, it needs no setup: its name is local:{source}"
        )
    draft.replace(target)


def convert_to(target: Path, model: KnownModel, folder: Path) -> None:
    """Convert under another name, so that a file with the real name is always whole."""
    from skillkit.local.convert import convert

    say(f"Converting it to {target}. That takes about a minute.")
    convert(folder, target.with_suffix(".draft"), model.template)
    target.with_suffix(".draft").replace(target)
