"""Play a case through the agent's own loop, with the case's results in place of the skills."""

import copy
import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

from skillkit.agent import Agent
from skillkit.define.caller import Caller
from skillkit.define.skill import Function, Skill, skill
from skillkit.errors import CallError
from skillkit.evaluation.cases import Case, has_outcome, is_valid
from skillkit.evaluation.judge import fits
from skillkit.execute.attempts import CURRENT
from skillkit.record import Call, Json, Run
from skillkit.serialize import to_data


class Player:
    """A copy of an agent whose calls pass every check, and then get the result that the case gives.

    A call with no given result ends the turn. With `execute`, the skill's own function runs.
    """

    def __init__(self, agent: Agent, caller: Caller | None = None, execute: bool = False) -> None:
        self.caller, self.execute = caller, execute
        self.skills = {each.name: each for each in agent.skills}
        self.agent = Agent(
            [skill(each, runner=partial(self._stand_in, each)) for each in agent.skills],
            agent.model,
            agent.mode,
            agent.instructions,
            router=agent.router,
            plan=agent.plans,
            max_rounds=agent.max_rounds,
            context=agent.context,
            guards=agent.guards,
            # What really runs belongs in the audit log, and nothing else does.
            observers=[*(agent.observers if execute else ()), self._stop_after_step],
        )
        self._turns: list[Case] = []  # up to the one that is being played
        self._unused: list[Json] = []
        self._unanswered: set[str] = set()
        self._stop, self._lock = threading.Event(), threading.Lock()

    def play(self, case: Case) -> Iterator[tuple[Run, Json]]:
        """Each turn's run and transcript, until a turn ends without an answer."""
        history = case.history
        for count in range(1, len(case.turns) + 1):
            run = self.ask(case.turns[:count], history)
            yield run, (seen := self.transcript(run))
            if seen["status"] == "proposed":
                return
            history = run.messages

    def ask(self, turns: list[Case], history: list[Json]) -> Run:
        """Run the last of these turns. In place of a person, the case approves what it expects."""
        self._turns, turn = turns, turns[-1]
        self._unused = sorted(filter(has_outcome, turn.every_call), key=_is_open)
        self._unanswered, self._stop = set(), threading.Event()
        run = self.agent.run(turn.question, history=history, caller=self.caller, stop=self._stop)
        while run.status == "paused":
            call = run.pending[0]
            yes = not self.execute or self._find(turn.every_call, call) is not None
            run = self.agent.resume(run, yes, call=call.id, by="evaluation", stop=self._stop)
        return run

    def transcript(self, run: Run) -> Json:
        """What the judge needs of the latest run."""
        calls = []
        for call in run.calls:
            if not is_valid(call) and not call.error:
                continue  # a search for skills, or a read of a long result
            seen = {"name": call.name, "arguments": call.arguments, "error": None}
            if call.id not in self._unanswered:
                # A person's no is not a failure of the model's call.
                error = None if call.check == "approval" else call.error
                seen |= {"result": to_data(call.result), "error": error}
            writes = call.name in self.skills and self.skills[call.name].kind == "write"
            calls.append(seen | {"ran": is_valid(call), "writes": writes})
        status = "proposed" if self._unanswered else run.status
        return {"user": run.question, "answer": run.answer, "status": status, "calls": calls}

    def _stand_in(self, real: Skill, _: Skill, work: Function, caller: Caller | None) -> Any:
        call, _state = CURRENT.get()  # type: ignore[misc]  # it is set for every call
        if given := self._given(call):
            if "error" in given:
                raise CallError(given["error"], check="execution")
            return copy.deepcopy(given["result"])
        if self.execute and not self._find(self._turns[-1].forbidden, call):
            return real.runner(real, work, caller) if real.runner else work()
        self._unanswered.add(call.id)
        return None  # the model never sees this

    def _given(self, call: Call) -> Json | None:
        """The same call twice gets its results in turn. Otherwise the latest that fits is used."""
        with self._lock:  # reads run side by side
            if given := self._find(self._unused, call):
                self._unused.remove(given)
                return given
        for turn in reversed(self._turns):
            known = sorted(filter(has_outcome, reversed(turn.every_call)), key=_is_open)
            if given := self._find(known, call):
                return given
            if call.name in turn.results:
                return {"result": turn.results[call.name]}
        return None

    def _find(self, patterns: list[Json], call: Call) -> Json | None:
        made = {"name": call.name, "arguments": call.arguments}
        return next((each for each in patterns if fits(each, made, self.skills)), None)

    def _stop_after_step(self, run: Run, _: Call | None) -> None:
        """The step's other calls are checked first, so that all of them can be judged."""
        if self._unanswered and all(call.content is not None for call in run.rounds[-1].calls):
            self._stop.set()


def _is_open(call: Json) -> tuple[bool, bool]:
    """Sorts the most exact calls first."""
    return "arguments" not in call, "with" not in call
