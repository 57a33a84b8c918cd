"""A stop closes the request that waits."""

import threading
import time
from queue import SimpleQueue

import pytest

from skillkit import Agent, Model, ModelError, skill
from skillkit.testing import calls, scripted
from skillkit.workers import Stop, Stopped, in_thread
from tests.faulty import HEAD, Faulty
from tests.loopback import ask


def under(stop, function):
    def work():
        with stop.in_force():
            return function()

    return in_thread(work)


@pytest.mark.parametrize("begun", [b"", HEAD + b'{"choi'], ids=["no byte", "half a reply"])
@pytest.mark.parametrize("used", [False, True], ids=["new connection", "used connection"])
def test_the_server_sees_the_connection_close_and_no_retry(env_file, begun, used):
    with Faulty() as server:
        model, stop = Model("m", base_url=server.url), Stop()
        if used:
            ask(model)
        server.reply = lambda request: server.hang(begun)
        asking = under(stop, lambda: ask(model))
        assert server.hanging.wait(30)
        stop.set()
        assert isinstance(asking.exception(10), Stopped)
        assert server.hung_up.wait(10)
        assert (len(server.requests), len(server.connections)) == (1 + used, 1)
        server.reply = lambda request: "again"
        assert ask(model)["choices"][0]["message"]["content"] == "again"


@pytest.mark.parametrize(
    "way", [Agent.run, lambda *args, **stop: list(Agent.stream(*args, **stop))[-1]]
)
def test_a_runs_own_stop_closes_its_request(env_file, way):
    with Faulty() as server:
        server.reply, stop = (lambda request: server.hang()), threading.Event()
        running = in_thread(
            lambda: way(Agent([], Model("m", base_url=server.url)), "Hi", stop=stop)
        )
        assert server.hanging.wait(30)
        stop.set()
        assert server.hung_up.wait(10)
        assert running.result(10).status == "stopped"


def test_a_slow_reply_arrives_and_a_timeout_still_holds(env_file):
    with Faulty() as server:
        server.reply = lambda request: time.sleep(0.35) or "late"
        assert "late" in str(ask(Model("m", base_url=server.url)))
        server.reply = lambda request: server.hang()
        with pytest.raises(ModelError, match=r"said nothing for 0\.2 s"):
            ask(Model("m", base_url=server.url, timeout=0.2))


def test_a_stop_ends_the_run_but_not_the_requests_of_its_write():
    stop, written = Stop(), SimpleQueue()

    @skill(kind="write")
    def post() -> None:
        """Write a post."""
        stop.set()
        written.put(Agent([], scripted("whole")).run("Write.").answer)

    run = under(stop, lambda: Agent([post], scripted(calls(("post", {})))).run("Post.")).result(30)
    assert (run.status, written.get(timeout=30)) == ("stopped", "whole")
