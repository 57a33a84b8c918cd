"""Find what would make a model choose the wrong skill or write the wrong arguments."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from skillkit.choose.overlap import overlaps
from skillkit.choose.schema_lint import Problem, schema_advice, schema_flaws
from skillkit.choose.tokens import count_tokens
from skillkit.choose.words import GENERIC, terms
from skillkit.define.skill import Skill, as_skill

MAX_TOKENS, MAX_PARAMETERS = 60, 5  # about 50, with room for the estimate's error
FORBIDS = re.compile(
    r"\b(?:never|do not|don['’]t|must not) (?:use|call|pass|invoke)\b|(?:^|[.!;] )never\b"
    r"|不要|禁止|切勿|严禁|不得",
    re.IGNORECASE,
)
CATCH_ALL = {
    "keyword",
    "keywords",
    "query",
    "input",
    "data",
    "params",
    "args",
    "request",
    "payload",
}
STATES_DEFAULT = re.compile(r"default|unless|omit|optional|\bif\b|默认|可选|不填", re.IGNORECASE)
ANYTHING = re.compile(r"anything|whatever|,.*\bor\b|任意|任何|、.*[或等]", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    """An error is a definition that can't work as written; a warning is advice."""

    skill: str
    rule: str
    message: str
    severity: Literal["error", "warning"] = "warning"

    def __str__(self) -> str:
        return f"{self.skill}: {self.severity}: {self.message} [{self.rule}]"


def lint(skills: Iterable[Skill | Callable[..., Any]]) -> list[Finding]:
    """Check each definition, and then the skills against each other."""
    checked = [as_skill(skill) for skill in skills]
    findings = []
    for skill in checked:
        errors = list(schema_flaws(skill.parameters))
        if not skill.description.strip():
            errors.append(("no-description", "Say what it does: a model chooses by that."))
        advice = [*description_advice(skill), *parameter_advice(skill)]
        advice += schema_advice(skill.parameters)
        findings += [Finding(skill.name, *problem, "error") for problem in errors]
        findings += [Finding(skill.name, *problem) for problem in advice]
    return [*findings, *between(checked)]


def description_advice(skill: Skill) -> Iterator[Problem]:
    text = skill.description.strip()
    words = {term for term in terms(text) if term.isascii() or len(term) == 1}
    if text and words <= GENERIC:
        yield "vague", f"{text[:60]!r} could be any skill. Say what it does, and to what."
    if (tokens := count_tokens(text)) > MAX_TOKENS:
        yield "long", f"The description is about {tokens} tokens. Cut it to 50 or so."
    if found := FORBIDS.search(text):
        yield "negative", f"Replace {found[0].lstrip('.!; ')!r} with what the model should do."


def parameter_advice(skill: Skill) -> Iterator[Problem]:
    properties = skill.parameters["properties"]
    if len(properties) > MAX_PARAMETERS:
        message = f"It has {len(properties)} parameters. Keep to {MAX_PARAMETERS}, or split it."
        yield "many-parameters", message
    for name, schema in properties.items():
        if not isinstance(schema, dict):
            continue
        text = schema.get("description", "")
        explained = text or schema.keys() & {"enum", "const", "$ref", "format"}
        if not explained and not re.search(rf"\b{re.escape(name)}\b", skill.description):
            yield "undescribed", f"Describe {name}, best with an example value."
        is_open = len(properties) == 1 and name.lower() in CATCH_ALL and "enum" not in schema
        if is_open and (
            set(terms(text)) <= GENERIC | set(terms(f"{name} 关键词 关键字 参数"))
            or ANYTHING.search(text[:300])
        ):
            yield "catch-all", f"{name} takes anything. Give each value a parameter of its own."
        # A function's own default is in its schema already, unless it is None.
        is_optional = skill.schema and name not in skill.parameters.get("required", ())
        if is_optional and "default" not in schema and not STATES_DEFAULT.search(text):
            yield "no-default", f"Say what happens when {name} is left out, or give a default."
        if name in ("action", "command") and len(schema.get("enum", ())) > 3:
            yield "many-jobs", f"{name} chooses among several jobs. Make one skill for each intent."


def between(skills: list[Skill]) -> Iterator[Finding]:
    names = Counter(skill.name for skill in skills)
    for name, count in names.items():
        if count > 1:
            yield Finding(name, "duplicate", f"{count} skills have this name.", "error")
    for skill in skills:
        for needed in skill.requires:
            if needed not in names:  # only advice, since another file may define it
                yield Finding(skill.name, "requires", f"It requires {needed}, which isn't here.")
    try:
        TopologicalSorter({skill.name: skill.requires for skill in skills}).prepare()
    except CycleError as error:
        circle = error.args[1]
        message = f"These wait for each other, so none can run: {' -> '.join(circle)}."
        yield Finding(circle[0], "circle", message, "error")
    for skill, other in overlaps(skills):
        message = f"It reads like {other.name}. Merge them, or say what sets each apart."
        yield Finding(skill.name, "overlap", message)
