"""The audit log and OpenTelemetry spans. Every reply here is scripted."""

from dataclasses import dataclass

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from skillkit import Agent, Caller, DefinitionError, skill
from skillkit.observe.audit import AuditLog
from skillkit.observe.otel import Tracing
from skillkit.testing import calls, scripted

CARD = "4000-1111"


@dataclass
class Receipt:
    phone: str
    note: str


@skill(sensitive=["card", "phone"])
def pay(card: str, amount: int, password: str = ""):
    if amount < 0:
        raise ValueError(f"{card} refused; password {password}")
    return Receipt("555-0100", f"Paid by {card} with sk-abcdefgh12345 at https://u:pw1@x.test")


def run_with(observer, *wanted):
    agent = Agent([pay], scripted(calls(*wanted), f"Paid by {CARD}"), observers=[observer])
    return agent.run(f"Use {CARD}", caller=Caller("C1"))


def test_the_audit_log_has_every_call_and_no_secret(tmp_path):
    log = AuditLog(tmp_path / "audit.jsonl")
    run = run_with(
        log,
        ("pay", {"card": CARD, "amount": 5}),
        ("pay", {"card": CARD, "amount": -1, "password": "hunter2"}),
        ("pay", {"crad": "4000-2222"}),
        ("pya", {"card": "4000-3333"}),
    )
    entries = [entry for entry in log.read() if entry["event"] != "start"]
    assert [e.get("check") for e in entries] == [None, "outcome unknown", "arguments", "name", None]
    assert entries[0]["arguments"] == {"card": "[redacted]", "amount": 5}
    assert {(e["run"], e["caller"]) for e in entries} == {(run.id, "C1")}
    for secret in ("4000-", "555-0100", "hunter2", "sk-abc", "pw1"):
        assert secret not in log.path.read_text(encoding="utf-8")
    assert run.calls[0].arguments["card"] == CARD


def test_the_audit_log_only_grows_and_survives_a_torn_line(tmp_path):
    path = tmp_path / "audit.jsonl"
    path.write_bytes(before := b'{"format": 1, "event": "run"}\n{"format": 1, "ev')
    run_with(log := AuditLog(path), ("pay", {"card": CARD, "amount": 5}))
    assert path.read_bytes().startswith(before)
    with pytest.warns(UserWarning, match="line 2"):
        assert [entry["event"] for entry in log.read()] == ["run", "start", "call", "run"]


def test_a_log_that_cannot_be_used_is_refused(tmp_path):
    with pytest.raises(DefinitionError, match="Can't write"):
        AuditLog(tmp_path / "missing" / "audit.jsonl")
    (tmp_path / "new").write_bytes(b'{"format": 2}\n')
    with pytest.raises(DefinitionError, match="newer"):
        AuditLog(tmp_path / "new").read()


def test_spans():
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    run = run_with(Tracing(provider), ("pay", {"card": CARD, "amount": -1}))
    root, *children = exporter.get_finished_spans()
    assert root.name == "invoke_agent skillkit"
    assert [s.name for s in children] == ["chat scripted", "execute_tool pay", "chat scripted"]
    assert {span.parent.span_id for span in children} == {root.context.span_id}
    assert children[1].attributes["gen_ai.tool.call.id"] == run.calls[0].id
    assert children[1].attributes["error.type"] == "outcome unknown"
    assert not any(CARD in span.to_json() for span in [root, *children])
