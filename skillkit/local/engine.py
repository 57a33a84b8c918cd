"""Run llama.cpp's server inside this process, closed to everyone else."""

import hashlib
import json
import os
import secrets
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx2

from skillkit.errors import ModelError
from skillkit.record import Json

CONTEXT = 8192
IDLE_SECONDS = 300  # then the server frees the model, and loads it again for the next request


class Refusal(Exception):
    """A request that can't be served. `error` is the object that OpenAI's API would send."""

    def __init__(self, message: str, code: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        kind = "invalid_request_error" if status < 500 else "server_error"
        self.status, self.error = status, {"message": message, "type": kind, "code": code}


class Engine:
    """One loaded model."""

    def __init__(self, path: Path) -> None:
        # By default a thread that waits for another spins for milliseconds, and when a core is
        # busy it spins in the very time that the other needs. Read once, as the library loads.
        os.environ.setdefault("GOMP_SPINCOUNT", "300")
        try:
            import xllamacpp

            key = secrets.token_hex(16)
            self.server = xllamacpp.Server(settings(xllamacpp, path, key))
        except (ImportError, RuntimeError) as error:
            raise ModelError(f"The engine could not load {path}: {error}") from error
        self.http = httpx2.Client(
            base_url=f"{self.server.listening_address}/{key}",
            headers={"Authorization": f"Bearer {key}"},
            timeout=None,
            # The server may hang up on a used connection just as the next request goes out on it.
            limits=httpx2.Limits(max_keepalive_connections=0),
            trust_env=False,  # a proxy in the environment must see neither prompts nor the key
        )
        self.turn = threading.Lock()  # replies that took turns by the token would spoil the cache
        self.path, self.primed_until = path, 0.0

    def prime(self, primer: str) -> None:
        """Have the model's state after `primer` at hand. It is read once, and kept on disk.

        Set `primed_until` to 0 whenever a prompt with another start has its turn.
        """
        if time.monotonic() > self.primed_until:
            name = hashlib.sha256(f"{version('xllamacpp')}{primer}".encode()).hexdigest()[:8]
            saved = self.path.with_suffix(f".{name}.state")
            if not (saved.exists() and self.restores(saved)):
                self.post("/completion", {"prompt": primer, "n_predict": 1})
                partial = saved.with_suffix(f".{os.getpid()}")
                with suppress(Refusal, OSError):  # in a read-only cache, it is read each time
                    self.post("/slots/0?action=save", {"filename": partial.name})
                    partial.replace(saved)
        self.primed_until = time.monotonic() + IDLE_SECONDS

    def restores(self, saved: Path) -> bool:
        with suppress(Refusal):
            return bool(self.post("/slots/0?action=restore", {"filename": saved.name}))
        return False

    def post(self, path: str, body: Json) -> Json:
        response = self.http.post(path, json=body)
        answer: Json = response.json()
        return checked(answer)

    def stream(self, path: str, body: Json) -> Generator[Json, None, None]:
        """The server's events. Closing the generator hangs up, which stops the model."""
        with self.http.stream("POST", path, json={**body, "stream": True}) as response:
            if response.is_error:
                checked(json.loads(response.read()))
            for event in httpx2.EventSource(response):
                if event.data != "[DONE]":
                    yield checked(json.loads(event.data))


def checked(answer: Json) -> Json:
    error = answer.get("error")
    if error is None:
        return answer
    if error.get("type") == "exceed_context_size_error":
        raise Refusal(
            f"This model's maximum context length is {error['n_ctx']} tokens. "
            f"However, your messages resulted in {error['n_prompt_tokens']} tokens.",
            "context_length_exceeded",
        )
    raise Refusal(error["message"], status=error["code"])


def settings(xllamacpp: Any, path: Path, key: str) -> Any:
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.model_alias = {path.stem}
    params.verbosity = 1  # errors only
    params.warmup = False

    # Any page in the user's browser can reach a loopback port, so every route sits behind a secret.
    params.hostnames, params.api_keys, params.api_prefix = ["127.0.0.1"], [key], f"/{key}"
    params.ui = params.endpoint_slots = params.cors_credentials = False
    params.cors_origins = "localhost"

    params.n_ctx, params.n_parallel = CONTEXT, 1
    params.n_batch = params.n_ubatch = 256  # a request can be stopped between batches
    params.cache_ram_mib = 300  # keeps a prompt or two while another has its turn
    params.slot_save_path = f"{path.parent}{os.sep}"
    params.sleep_idle_seconds = IDLE_SECONDS
    # The weights are repacked for the CPU as they load: a mapped file would be a second copy.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    return params


_engines: dict[Path, Engine] = {}
_starting = threading.Lock()


def engine_for(path: Path) -> Engine:
    """The one engine of this process for that file."""
    with _starting:
        if path not in _engines:
            _engines[path] = Engine(path)
        return _engines[path]
