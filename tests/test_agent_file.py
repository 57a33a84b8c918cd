"""A file of skills may hand over its own agent."""

import pytest

from skillkit import Agent, DefinitionError, load_agent, load_skills
from skillkit.testing import calls, scripted

ADD = '''
from skillkit import Agent, AuditLog, Context, Plan
def add(a: int, b: int) -> int:
    """Add."""
    return a + b
def helper(): ...
'''


def saved(tmp_path, text):
    (tmp_path / "mine.py").write_text(text, encoding="utf-8")
    return tmp_path / "mine.py"


@pytest.mark.parametrize("name", ["agent", "assistant"])
def test_the_files_agent_keeps_all_but_what_is_replaced(tmp_path, env_file, name):
    own = "Agent([add], mode='prompt', instructions='Be brief.', store='runs.db', max_rounds=2)"
    file = saved(tmp_path, f"{ADD}{name} = {own}")
    agent = load_agent(file, scripted(calls(("add", {"a": 1, "b": 2})), "3"))
    run = agent.run("1 + 2?")
    assert (agent.mode, agent.instructions, agent.max_rounds) == ("prompt", "Be brief.", 2)
    assert agent.load(run.id).calls[0].result == 3
    other = load_agent(file, mode="legacy", instructions="")
    assert (other.mode, other.instructions) == ("legacy", "")


def test_a_file_without_an_agent_gets_one(tmp_path):
    assert repr(load_agent(saved(tmp_path, ADD))) == "Agent([add, helper], mode='native')"
    (tmp_path / "one.json").write_text('{"name": "ping", "description": "Ping."}', encoding="utf-8")
    assert [each.name for each in load_agent(tmp_path / "one.json").skills] == ["ping"]


def test_an_agents_file_serves_as_a_file_of_skills_without_its_helpers(tmp_path):
    assert [s.name for s in load_skills(saved(tmp_path, ADD + "agent = Agent([add])"))] == ["add"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ADD + "one, two = Agent([add]), Agent([])", r"several agents \(one, two\)"),
        (ADD + "agent = Agent([add], mode='x')", "mine.py.*line 7.*no mode 'x'"),
        ("x = 1", "mine.py.*no skills"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, text, said):
    with pytest.raises(DefinitionError, match=said):
        load_agent(saved(tmp_path, text))


def test_the_repr_is_short_and_the_same_in_every_process():
    many = [load_skills("x.json", f'{{"name": "s{n}", "description": "S."}}')[0] for n in range(12)]
    assert repr(Agent(many)) == "Agent([s0, s1, s2, s3, s4, s5, s6, and 5 more], mode='native')"


def test_a_copy_with_other_skills_leaves_the_agent_as_it_was(tmp_path):
    agent = load_agent(saved(tmp_path, ADD), instructions="Be brief.")
    other = agent.with_skills(agent.skills[:1])
    assert (len(agent.skills), len(other.skills), other.instructions) == (2, 1, "Be brief.")
