"""`skillkit doctor`, against a scripted server."""

from argparse import Namespace

import httpx2
import pytest

from skillkit.cli import doctor
from skillkit.testing import calls
from tests.loopback import KEY

pytestmark = pytest.mark.usefixtures("env_file")


def weather_model(request):
    if "Sunny" in str(request["messages"]):
        return "It is sunny."
    if "tools" in request:
        return calls(("get_weather", {"city": "Paris"}))
    return '{"function_name": "get_weather", "parameters": {"city": "Paris"}}'


def test_a_healthy_endpoint(server, env_file, capsys):
    env_file.write_text(f"SKILLKIT_MODEL=m\nSKILLKIT_BASE_URL={server.url}\nSKILLKIT_API_KEY={KEY}")
    server.reply = weather_model
    assert doctor.main(Namespace(model=None, offline=False)) == 0
    shown = capsys.readouterr().out
    assert shown.count("ok      get_weather") == 3 and server.url in shown
    assert "****klmn" in shown and KEY[:-4] not in shown
    assert server.requests[-1]["stream"] is True


def test_a_model_without_tools(server, env_file, capsys):
    env_file.write_text(f"SKILLKIT_MODEL=m\nSKILLKIT_BASE_URL={server.url}")
    refusal = httpx2.Response(400, json={"error": "m does not support tools"})
    server.reply = lambda request: refusal if "tools" in request else weather_model(request)
    assert doctor.main(Namespace(model=None, offline=False)) == 1
    native, prompt, streamed = capsys.readouterr().out.splitlines()[-3:]
    assert 'mode="prompt"' in native and "ok" in prompt and "FAILED" in streamed
