"""Run llama.cpp's server inside this process, closed to everyone else."""

import json
import os
import secrets
from collections.abc import Generator
from pathlib import Path
from typing import Any

import httpx2

from skillkit.ask.hang_up import hang_up_on_stop
from skillkit.errors import ModelError
from skillkit.read import http_reply
from skillkit.record import Json

CONTEXT = 8192
SLOTS = 3  # conversations that stay in memory; together they share the context
IDLE_SECONDS = 300  # then the server frees the model, and loads it again for the next request


class ApiError(Exception):
    """A request that can't be served. `error` is the object that OpenAI's API would send."""

    def __init__(self, message: str, code: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        kind = "invalid_request_error" if status < 500 else "server_error"
        self.status, self.error = status, {"message": message, "type": kind, "code": code}


class Engine:
    """One loaded model. With no `template`, it has the chat template that is in its file."""

    def __init__(
        self, path: Path, states: Path, template: str = "", adapter: Path | None = None
    ) -> None:
        limit_spinning()
        key = secrets.token_hex(16)
        try:
            import xllamacpp

            params = settings(xllamacpp, key)
            params.model.path, params.chat_template = str(path), template
            params.slot_save_path = f"{states}{os.sep}"
            if adapter:
                params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(adapter))]
            self.server = xllamacpp.Server(params)
        except (ImportError, RuntimeError) as error:
            raise ModelError(f"The engine could not load {path}: {error}") from error
        self.http = loopback_client(f"{self.server.listening_address}/{key}", key)
        end = self.http.get("/props").json()["eos_token"]
        self.end_token = self.tokenize(end, is_template=True, is_first=False)[-1]

    def post(self, path: str, body: Json) -> Json:
        return checked(self.http.post(path, json=body).json())

    def apply_template(self, chat: list[Json]) -> str:
        body = {"messages": chat, "chat_template_kwargs": {"enable_thinking": False}}
        return str(self.post("/apply-template", body)["prompt"])

    def tokenize(self, text: str, is_template: bool, is_first: bool) -> list[int]:
        body = {"content": text, "parse_special": is_template, "add_special": is_first}
        return list(self.post("/tokenize", body)["tokens"])

    def stream(self, body: Json) -> Generator[Json]:
        return events(self.http, "/completion", body)


def limit_spinning() -> None:
    """Call this before a library loads OpenMP, which reads the setting only once.

    By default a thread that waits for another spins for milliseconds. When a core is busy, it
    spins in the very time that the other needs.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "300")


def settings(xllamacpp: Any, key: str) -> Any:
    params = xllamacpp.CommonParams()
    params.verbosity = 1  # errors only
    params.warmup = False

    # Any page in the user's browser can reach a loopback port, so every route sits behind a secret.
    params.hostnames, params.api_keys, params.api_prefix = ["127.0.0.1"], [key], f"/{key}"
    params.ui = params.endpoint_slots = params.cors_credentials = False
    params.cors_origins = "localhost"

    params.n_ctx, params.n_parallel, params.kv_unified = CONTEXT, SLOTS, True
    params.n_batch = params.n_ubatch = 128  # progress is reported, and a stop seen, between batches
    params.cache_ram_mib, params.cache_idle_slots = 0, False  # cache.py decides what is kept
    params.sleep_idle_seconds = IDLE_SECONDS
    # The weights are repacked for the CPU as they load: a mapped file would be a second copy.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    return params


def loopback_client(url: str, key: str) -> httpx2.Client:
    return httpx2.Client(
        base_url=url,
        headers={"Authorization": f"Bearer {key}"},
        timeout=None,
        event_hooks={"request": [hang_up_on_stop]},
        # The server may hang up on a used connection just as the next request goes out on it.
        limits=httpx2.Limits(max_keepalive_connections=0),
        trust_env=False,  # a proxy in the environment must see neither prompts nor the key
    )


def events(http: httpx2.Client, path: str, body: Json) -> Generator[Json]:
    """A server's streamed events. Closing the generator hangs up, which stops the model."""
    with http.stream("POST", path, json={**body, "stream": True}) as response:
        if response.is_error:
            checked(json.loads(response.read()), response.status_code)
        for data in http_reply.events(response):
            yield checked(json.loads(data))


def checked(answer: Json, status: int = 500) -> Json:
    if (error := answer.get("error")) is None:
        return answer
    if isinstance(error["code"], int):  # llama.cpp puts the status where OpenAI puts a name
        raise ApiError(error["message"], status=error["code"])
    raise ApiError(error["message"], error["code"], status)
