"""A folder of skills: review, versions, reload and sets."""

import json
import subprocess
import sys
import threading
import time

import pytest

from skillkit import Agent, Call, Caller, DefinitionError, execute
from skillkit.registry import Registry
from skillkit.testing import calls, scripted


def write(folder, value=1, options='kind="read"', name="price", file="shop.py"):
    source = f'''from skillkit import skill
VALUE = {value}
@skill({options})
def {name}() -> int:
    """Give today's {name} of tea (茶)."""
    return VALUE
'''
    (folder / file).write_text(source, encoding="utf-8")


def values(skills):
    return {skill.name: skill() for skill in skills}


def test_an_agent_follows_a_reload(tmp_path):
    write(tmp_path)
    (tmp_path / "_helper.py").write_text("raise SystemExit", encoding="utf-8")
    registry = Registry(tmp_path)
    ask = [calls(("price", {})), "ok"]
    agent = Agent(registry, scripted(*ask, *ask))
    assert agent.run("?").calls[0].result == 1
    before = list(registry)
    assert list(registry.reload()) == before and not registry.held
    write(tmp_path, 2)
    registry.reload()
    assert agent.run("?").calls[0].result == 2


def test_a_running_call_is_left_alone(tmp_path):
    write(tmp_path)
    registry, go, results = Registry(tmp_path), threading.Event(), []
    [old] = registry
    thread = threading.Thread(target=lambda: go.wait(5) and results.append(old()))
    thread.start()
    write(tmp_path, 2)
    registry.reload()
    go.set()
    thread.join()
    assert (results, values(registry)) == ([1], {"price": 2})


@pytest.mark.parametrize("broken", [b"def (", b"", b"raise SystemExit", b"import nope", b"\xff"])
def test_a_broken_file_keeps_its_last_good_version_even_after_a_restart(tmp_path, broken, caplog):
    write(tmp_path)
    registry = Registry(tmp_path)
    (tmp_path / "shop.py").write_bytes(broken)
    write(tmp_path, 5, name="stock", file="stock.py")
    for each in (registry.reload().reload(), Registry(tmp_path)):
        assert values(each) == {"price": 1, "stock": 5}
        assert list(each.held) == ["shop.py"]
    assert caplog.text.count("shop.py is held") == 2
    with pytest.raises(DefinitionError):
        registry.approve("shop.py")
    write(tmp_path)
    assert not registry.reload().held and len(registry.versions("shop.py")) == 1


def test_a_rollback_lasts_until_the_next_edit(tmp_path):
    write(tmp_path)
    registry = Registry(tmp_path)
    write(tmp_path, 2)
    other = Registry(tmp_path)
    registry.reload().rollback("shop.py")
    assert values(registry.reload()) == values(Registry(tmp_path)) == {"price": 1}
    assert values(other.reload()) == {"price": 1}
    assert "version 1 of 2: price" in repr(registry)
    with pytest.raises(DefinitionError, match="1 to 2"):
        registry.rollback("shop.py")
    assert values(registry.rollback("shop.py", 2)) == {"price": 2}
    write(tmp_path, 3)
    assert values(registry.rollback("shop.py").reload()) == {"price": 3}


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("", "Anyone could write"),
        ('permission="amdin"', "not a known permission"),
        ('kind="read"', "no longer has its permission"),
    ],
)
def test_a_doubtful_change_waits_for_a_person(tmp_path, options, why):
    write(tmp_path, 1, 'permission="admin"')
    Registry(tmp_path)
    write(tmp_path, 2, options)
    registry = Registry(tmp_path, permissions=["admin"])
    assert why in registry.held["shop.py"][0] and values(registry) == {"price": 1}
    write(tmp_path, 3, options)  # not what was reviewed
    assert values(registry.approve("shop.py")) == {"price": 2}
    write(tmp_path, 2, options)
    assert values(Registry(tmp_path)) == {"price": 2}


def test_a_lint_error_cannot_be_approved(tmp_path):
    write(tmp_path, options='kind="read", description=""')
    registry = Registry(tmp_path)
    with pytest.raises(DefinitionError, match="no-description"):
        registry.approve("shop.py")
    assert values(registry) == {}


def test_a_name_belongs_to_one_file_and_can_move(tmp_path):
    write(tmp_path, 1, file="b.py")
    registry = Registry(tmp_path)
    write(tmp_path, 2, file="a.py")
    assert registry.reload().held == {"a.py": ["price is already in b.py."]}
    write(tmp_path, 3, name="stock", file="b.py")
    assert values(registry.reload()) == {"price": 2, "stock": 3} and not registry.held
    (tmp_path / "a.py").unlink()
    assert values(registry.reload()) == {"stock": 3}


def test_sets_choose_by_name_or_domain(tmp_path):
    write(tmp_path, options='kind="read", domain="sales"')
    write(tmp_path, name="stock", file="stock.py")
    registry = Registry(tmp_path, sets={"till": ["sales"], "store": ["stock"], "typo": ["stok"]})
    till = registry.scenario("till")
    write(tmp_path, 2, 'kind="read", domain="sales"', "tax", "tax.py")
    registry.reload()
    assert values(till) == {"price": 1, "tax": 2}
    assert execute(till, Call("stock")).check == "name"
    assert values(registry.scenario("store")) == {"stock": 1}
    with pytest.raises(DefinitionError, match="stok"):
        registry.scenario("typo")


def test_a_definition_needs_a_service(tmp_path):
    definition = {"name": "weather", "description": "Tell the weather.", "parameters": []}
    (path := tmp_path / "weather.json").write_text(json.dumps(definition), encoding="utf-8")
    registry = Registry(tmp_path)
    assert "no http section" in registry.held["weather.json"][0]
    definition["http"] = {"method": "GET", "url": "https://weather.example/today"}
    path.write_text(json.dumps(definition), encoding="utf-8")
    assert [skill.name for skill in registry.reload()] == ["weather"]


@pytest.mark.parametrize(("text", "why"), [('{"format": 3}', "newer"), ("{", "damaged")])
def test_a_history_that_cannot_be_read_is_not_overwritten(tmp_path, text, why):
    write(tmp_path)
    (path := tmp_path / ".registry.json").write_text(text, encoding="utf-8")
    with pytest.raises(DefinitionError, match=why):
        Registry(tmp_path)
    assert path.read_text(encoding="utf-8") == text


def test_a_rollback_never_revives_a_withdrawn_version(tmp_path):
    write(tmp_path, 1200)
    registry = Registry(tmp_path)
    for slip in (120, 1300):
        write(tmp_path, slip)
        assert values(registry.reload().rollback("shop.py")) == {"price": 1200}
    assert values(registry.rollback("shop.py", 3).rollback("shop.py")) == {"price": 1200}


def test_a_history_of_format_1_opens(tmp_path):
    texts = []
    for value in (1, 2, 3):
        write(tmp_path, value)
        texts.append((tmp_path / "shop.py").read_text(encoding="utf-8"))
    saved = {"format": 1, "files": {"shop.py": {"versions": texts, "live": 2}}}
    (tmp_path / ".registry.json").write_text(json.dumps(saved), encoding="utf-8")
    registry = Registry(tmp_path)
    assert (values(registry), registry.versions("shop.py")) == ({"price": 2}, texts)
    assert values(registry.rollback("shop.py")) == {"price": 1}


def test_processes_that_change_one_registry_lose_nothing(tmp_path):
    code = """
import os, pathlib, sys
from skillkit.registry import Registry
name, registry = sys.argv[1], Registry(".")
for value in range(10):
    source = f"from skillkit import skill\\n@skill(kind='read')\\ndef {name}() -> int:"
    pathlib.Path(f"_{name}").write_text(f"{source}\\n 'Give the {name} price.'\\n return {value}")
    os.replace(f"_{name}", f"{name}.py")
    registry.reload()
"""
    names = ["tea", "rice", "salt"]
    others = [subprocess.Popen([sys.executable, "-c", code, name], cwd=tmp_path) for name in names]
    assert [other.wait() for other in others] == [0] * 3
    assert [len(Registry(tmp_path).versions(f"{name}.py")) for name in names] == [10] * 3


def test_an_edit_withdraws_an_approval_that_waits(tmp_path):
    write(tmp_path, options="approval=True")
    registry = Registry(tmp_path)
    agent = Agent(registry, scripted(calls(("price", {})), "ok"))
    run = agent.run("?")
    write(tmp_path, 2, options="approval=True")
    registry.reload()
    assert (agent.resume(run).calls[0].check, run.calls[0].attempts) == ("approval", 0)


SERVER = """
from mcp.server import MCPServer
server = MCPServer("tea")
@server.tool(description="Give today's price of tea.")
def price() -> int:
    return 1
server.run()
"""


def test_a_replaced_mcp_server_is_closed_once_no_run_uses_it(tmp_path):
    def is_connected(skill):
        return execute([skill], Call("price"), buyer).error is None

    def write_servers(name):
        entry = {"command": sys.executable, "args": ["-c", SERVER], "permission": "buy"}
        text = json.dumps({"mcpServers": {name: entry}})
        (tmp_path / "tea.json").write_text(text, encoding="utf-8")

    write_servers("old")
    registry, buyer = Registry(tmp_path), Caller("ann", ["buy"])
    [old] = registry
    events = Agent(registry, scripted(calls(("price", {})), "ok")).stream("?", caller=buyer)
    next(events)
    write_servers("new")
    [new] = registry.reload()
    assert list(events)[-1].calls[0].result == 1
    deadline = time.monotonic() + 9
    while is_connected(old):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert is_connected(new)
    (tmp_path / "tea.json").unlink()
    registry.reload()
    assert not is_connected(new)
