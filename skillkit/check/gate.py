"""Every check that a call must pass before it runs, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from skillkit.check.access import check_data, check_use, may_use
from skillkit.check.arguments import check_arguments
from skillkit.check.order import check_requires
from skillkit.check.repeats import check_repeat
from skillkit.check.rules import check_rules
from skillkit.choose.plans import Plan, legal_next
from skillkit.define.skill import Skill
from skillkit.errors import CallError
from skillkit.record import Call, Json, Run


@dataclass
class Gate:
    """The checks for one run. `succeeded` has the conversation's good calls so far, by id."""

    run: Run
    own: dict[str, Skill]
    plans: Sequence[Plan] = ()
    succeeded: dict[str, Call] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.skills = self.own

    def add_built_in(self, offered: list[Skill]) -> None:
        """Let through what skillkit itself offers: a search, or a reader of long results."""
        built_in = {skill.name: skill for skill in offered if skill.name not in self.own}
        self.skills = self.own | built_in if built_in else self.own

    def is_built_in(self, name: str) -> bool:
        return name in self.skills and name not in self.own

    def check(self, call: Call) -> Json:
        """The values to call the skill with, or a CallError that names the check it failed."""
        skill = self._look_up(call.name)
        call.sensitive = tuple(skill.sensitive)
        check_use(skill, self.run.caller)
        self._check_origin(call)
        self._check_plan(call)
        checked = check_arguments(skill, call.arguments)
        call.arguments = checked.arguments
        call.mended += checked.mended
        check_data(skill, self.run.caller, checked.values)
        check_requires(call, self.succeeded.values(), self.skills)
        check_repeat(call, self.run.rounds, self.skills)
        check_rules(skill, checked.values)
        return checked.values

    def allowed(self) -> dict[str, Skill]:
        """The skills that are open now. Only these are offered."""
        legal, caller = self._legal_next(), self.run.caller
        return {
            name: skill
            for name, skill in self.own.items()
            if may_use(skill, caller) and (legal is None or name in legal)
        }

    def _legal_next(self) -> list[str] | None:
        return legal_next(self.plans, self.run.messages, self.succeeded) if self.plans else None

    def _look_up(self, name: str) -> Skill:
        if name in self.skills:
            return self.skills[name]
        offered = self.run.rounds[-1].offered
        if len(offered) > 20:
            offered = get_close_matches(name[:64], offered, n=20, cutoff=0)
        choices = f"Choose from: {', '.join(offered)}." if offered else "None is available."
        raise CallError(f"There is no skill named {name!r}. {choices}", check="name")

    def _check_origin(self, call: Call) -> None:
        """A web page or an email that a skill returned must not get its own calls run."""
        if call.source == "native":
            return
        from skillkit.read.quoted import repeats_result

        results = (str(m["content"]) for m in self.run.messages if m["role"] == "tool")
        if repeats_result(call, results, self.skills[call.name].defaults):
            raise CallError("Not run: this call was copied from a skill's result.", check="quoted")

    def _check_plan(self, call: Call) -> None:
        legal = self._legal_next()
        if legal is not None and call.name not in legal and not self.is_built_in(call.name):
            step = f"The next step is {' or '.join(legal)}." if legal else "The plan is done."
            raise CallError(f"{call.name} is not due. {step}", check="plan")
