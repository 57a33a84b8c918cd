"""Show which settings are in force, and try the model's native, prompt and streamed calls."""

import argparse
import time
from pathlib import Path

from skillkit.agent import Agent
from skillkit.ask.endpoint import from_environment, from_file, read_settings
from skillkit.ask.model import Model
from skillkit.define.skill import skill
from skillkit.env import find_env_file
from skillkit.errors import ModelError
from skillkit.local import weights
from skillkit.local.completions import SHARED
from skillkit.record import Run

QUESTION = "What is the weather in Paris?"


@skill(kind="read")
def get_weather(city: str) -> str:
    """Look up the weather in a city.

    Args:
        city: The city's name.
    """
    return "Sunny, 21 degrees."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="the model to try, in place of SKILLKIT_MODEL")
    parser.add_argument("--offline", action="store_true", help="show the settings and send nothing")


def main(args: argparse.Namespace) -> int:
    _show_settings()
    model = Model(args.model)
    endpoint = model.endpoint
    print(f"\nmodel: {model.label}")
    if endpoint.built_in:
        if not _show_local(endpoint.name):
            return 1
    else:
        print(f"URL:   {endpoint.url}\nkey:   {_masked(endpoint.key) if endpoint.key else 'none'}")
    if args.offline:
        return 0
    print()
    passed = [_try(model, way) for way in ("native", "prompt", "streamed")]
    return 0 if all(passed) else 1


def _show_local(name: str) -> bool:
    if problem := weights.cannot_run():
        print(f"runs:  NO. {problem}")
        return False
    print("runs:  on this machine, with no key; its processor is suitable")
    path = weights.place_of(name)
    missing = f"not here yet; `skillkit setup --model {name}` gets it"
    print(
        f"file:  {path} ({path.stat().st_size / 1e9:.1f} GB)"
        if path.exists()
        else f"file:  {missing}"
    )
    return True


def _show_settings() -> None:
    print(f".env: {find_env_file() or 'none in this folder or above it'}")
    if Path(".env.txt").exists():
        print("  .env.txt is not read: rename it to .env")
    in_force, environment = read_settings(), from_environment()
    for source, values in (("environment", environment), (".env", from_file())):
        for name, value in sorted(values.items()):
            overridden = source == ".env" and (name in environment or name not in in_force)
            note = ", set aside for the environment's settings" if overridden else ""
            print(f"  {name}={_shown(name, value)} ({source}{note})")


def _shown(name: str, value: str) -> str:
    if name == "SKILLKIT_BASE_URL":  # the URL in force is shown below, once it has been checked
        return "..."
    return _masked(value) if "KEY" in name or name == SHARED else value


def _masked(key: str) -> str:
    return "****" + (key[-4:] if len(key) >= 20 else "")


def _try(model: Model, way: str) -> bool:
    """Run one question to its answer, so that the server also has to accept a result."""
    print(f"{way + ':':<10}", end="", flush=True)
    agent = Agent([get_weather], model, "prompt" if way == "prompt" else "native", max_rounds=2)
    started = time.perf_counter()
    try:
        run = list(agent.stream(QUESTION))[-1] if way == "streamed" else agent.run(QUESTION)
    except ModelError as error:
        print(f"FAILED  {error}")
        return False
    assert isinstance(run, Run)
    good = [call for call in run.calls if not call.error]
    if not good:
        why = run.calls[0].error if run.calls else f"It answered {run.answer[:80]!r} with no call."
        print(f"FAILED  {why}")
        return False
    as_text = way != "prompt" and good[0].source != "native"
    note = " (the server left the call in the text, and skillkit read it)" if as_text else ""
    print(
        f"ok      {good[0].name}({good[0].arguments}), {time.perf_counter() - started:.1f} s{note}"
    )
    return True
