"""`load_agent`: the agent behind a `--skills` file."""

import copy
from pathlib import Path

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.ask.modes import check_mode
from skillkit.define.documents import FilePath, naming, read_text
from skillkit.define.files import load_skills, running, skills_in
from skillkit.errors import DefinitionError


def load_agent(
    path: FilePath,
    model: Model | str | None = None,
    mode: str | None = None,
    instructions: str | None = None,
) -> Agent:
    """A Python file's own agent, with its plan, context, store and log; or one for its skills.

    `path` is anything that `load_skills` takes. The other arguments replace the agent's own.
    """
    agent = copy.copy(_agent_in(path))  # the file may have imported it, and others may use it
    if model is not None:
        agent.model = Model(model) if isinstance(model, str) else model
    if mode is not None:
        agent.mode = check_mode(mode)
    if instructions is not None:
        agent.instructions = instructions
    return agent


def _agent_in(path: FilePath) -> Agent:
    file = Path(path).expanduser()
    if file.suffix.lower() != ".py" or "://" in str(path):
        return Agent(load_skills(path))
    with naming(file):
        with running(file, read_text(file)) as names:
            agents = {name: each for name, each in names.items() if isinstance(each, Agent)}
            skills = [] if agents else skills_in(names)
        if len(agents) > 1 and "agent" not in agents:
            raise DefinitionError(f"it has several agents ({', '.join(agents)}): name one `agent`")
        if not agents and not skills:
            raise DefinitionError("it has no skills")
        return agents.get("agent") or next(iter(agents.values()), None) or Agent(skills)
