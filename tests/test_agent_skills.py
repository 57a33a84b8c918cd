"""Agent Skills folders."""

import json

import pytest

from skillkit import Agent, Call, Context, DefinitionError, load_skills
from skillkit.execute.executor import execute
from skillkit.registry import load_agent_skills
from skillkit.testing import calls, scripted

MANUAL = "---\nname: brew-tea\ndescription: >\n  Brew tea.\n  泡茶。\n---\nSteep.\n\n---\nPour."
SCRIPT = "import os, sys; open('ran', 'w'); print(sys.argv[1:], os.getenv('SOME_API_KEY'))"


@pytest.fixture
def folder(tmp_path):
    files = {
        "brew-tea/SKILL.md": "\ufeff" + MANUAL.replace("\n", "\r\n"),
        "brew-tea/references/times.md": "三分钟",
        "brew-tea/scripts/timer.py": SCRIPT,
        "brew-tea/.env": "private",
        "outside.txt": "private",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def test_each_level_is_disclosed_only_when_asked_for(folder):
    read = calls(("read_skill_file", {"name": "brew-tea", "file": "references/times.md"}))
    run = Agent(load_agent_skills(folder), scripted(calls(("brew-tea", {})), read, "ok")).run("?")
    sent = [json.dumps(round_.request, ensure_ascii=False) for round_ in run.rounds]
    seen = [[word in request for word in ("泡茶", "Steep", "三分钟")] for request in sent]
    assert seen == [[True, False, False], [True, True, False], [True, True, True]]
    assert run.calls[0].result.endswith("file: references/times.md, scripts/timer.py")
    assert run.calls[0].result.startswith("Steep.\n\n---\nPour.")
    assert run.rounds[0].offered == ["brew-tea", "read_skill_file"]


@pytest.mark.parametrize("file", ["../outside.txt", "{}/outside.txt", ".env", "link", "scripts"])
def test_only_the_skills_own_files_are_read(folder, file):
    if file == "link":
        try:
            (folder / "brew-tea" / "link").symlink_to(folder / "outside.txt")
        except OSError:
            pytest.skip("this account can't make links")
    call = Call("read_skill_file", {"name": "brew-tea", "file": file.format(folder)})
    assert execute(load_agent_skills(folder), call).check == "permission"


def test_a_script_runs_only_when_approved_and_gets_no_keys(folder, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "private")
    wanted = {"name": "brew-tea", "file": "scripts/timer.py", "arguments": ["茶; ls"]}
    skills = load_agent_skills(folder / "brew-tea", scripts=True)
    agent = Agent(skills, scripted(calls(("run_skill_script", wanted)), "ok"))
    run = agent.run("?")
    assert run.status == "paused" and not (folder / "brew-tea" / "ran").exists()
    assert agent.resume(run).calls[0].result["output"] == "['茶; ls'] None\n"
    assert (folder / "brew-tea" / "ran").exists()


@pytest.mark.parametrize(
    ("manual", "why"),
    [
        ("# Tea", "must start with"),
        ("---\nname: tea\n---", "needs a description"),
        ("---\n[name\n---", "not valid YAML"),
    ],
)
def test_a_bad_manual_is_named(tmp_path, manual, why):
    (tmp_path / "SKILL.md").write_text(manual, encoding="utf-8")
    with pytest.raises(DefinitionError, match=why):
        load_agent_skills(tmp_path)


def write(folder, place, front, body="Go slowly."):
    (folder / place).mkdir(parents=True)
    (folder / place / "SKILL.md").write_text(f"---\n{front}\n---\n{body}", encoding="utf-8")


def test_what_other_clients_accept_loads_and_the_rest_is_named(tmp_path):
    write(
        tmp_path, "a", "name: roses\ndescription: Use when: it is\n  winter: cold\nlicense: 'MIT'"
    )
    write(tmp_path, "b", f"name: My Bread\ndescription: {'Bake. ' * 300}")
    write(tmp_path, ".claude/skills/unnamed", "description: [beta] Do it")
    write(tmp_path, "node_modules/c", "description: Not ours.")
    write(tmp_path, "twin", "name: roses\ndescription: Again.")
    write(tmp_path, "blank", "name: blank")
    write(tmp_path, "manual", "description: Deploy.\ndisable-model-invocation: true")
    skills = load_skills(tmp_path)
    assert [each.name for each in skills] == ["roses", "My_Bread", "unnamed", "read_skill_file"]
    assert skills[0].description.startswith("Use when: it is winter: cold Returns")
    assert list(skills.skipped) == ["blank", "manual", "twin"]


def test_long_instructions_stay_whole_and_the_reader_is_offered(tmp_path):
    for number in range(20):
        write(tmp_path, f"dish{number}", "description: Cook.", "Stir well. " * 3000 + "Serve.")
    model = scripted(calls(("dish7", {})), calls(("dish99", {})), calls(("dish98", {})), "ok")
    run = Agent(load_skills(tmp_path), model, context=Context(max_tokens=12_000)).run("Cook dish7")
    assert "Stir well. " * 3000 + "Serve." in json.dumps(run.rounds[-1].request)
    assert ["read_skill_file" in each.offered for each in run.rounds[:2]] == [False, True]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Post to #news.", "Post to #news."),
        ('"Post." # a note', "Post."),
        ('"Say "hi" to C:\\Users"', '"Say "hi" to C:\\Users"'),
        ("\n  Use when: cold\n  Not when: hot", "Use when: cold Not when: hot"),
        ("[Draft: tea]", "[Draft: tea]"),
        (">\n  Brew:\n  tea\nargument-hint: [a] [b]", "Brew: tea"),
    ],
)
def test_a_description_is_read_as_it_was_meant(tmp_path, written, meant):
    front = f"---\nname: tea # a note\ndescription: {written}\n---\nGo."
    (tmp_path / "skill.md").write_text(front, encoding="utf-8")
    guide = load_skills(tmp_path)[0]
    assert (guide.name, guide()) == ("tea", "Go.")
    assert guide.description == f"{meant} Returns the instructions to follow."
