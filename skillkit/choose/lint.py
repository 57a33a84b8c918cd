"""Find what would make a model choose the wrong skill or write the wrong arguments."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from skillkit.choose.tokens import count_tokens
from skillkit.choose.words import GENERIC, HAN, spaced, terms
from skillkit.define.schema import has_type, subschemas
from skillkit.define.skill import Skill, as_skill
from skillkit.record import Json

Problem = tuple[str, str]  # a rule's name, and what to do
MAX_TOKENS, MAX_PARAMETERS = 60, 5  # about 50, with room for the estimate's error
FORBIDS = re.compile(
    r"\b(?:never|do not|don['’]t|must not) (?:use|call|pass|invoke)\b|(?:^|[.!;] )never\b"
    r"|不要|禁止|切勿|严禁|不得",
    re.IGNORECASE,
)
CATCH_ALL = re.compile("keywords?|query|input|data|params|args|request|payload", re.IGNORECASE)
STATES_DEFAULT = re.compile(r"default|unless|omit|optional|\bif\b|默认|可选|不填", re.IGNORECASE)
ANYTHING = re.compile(r"anything|whatever|,.*\bor\b|任意|任何|、.*[或等]", re.IGNORECASE)
BOUNDS = [("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")]
LIMITS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "enum", "const"}
COUNTS = {"limit", "quantity", "count", "percent", "rating", "page"}
STATES_FORMAT = re.compile(r"YY|ISO|RFC|\d{4}|such as|e\.g\.|格式|例如", re.IGNORECASE)
LISTS_CHOICES = re.compile(
    r"\bone of:? +\S+,|(?:options|values) are\b|\beither \S+ or\b|可选值|取值为", re.IGNORECASE
)
ALIKE = 0.7  # the share of two descriptions' terms that both have
RARE_TERMS, NEIGHBOURS = 4, 25  # these keep the work per skill constant
SYNONYMS = [
    "get fetch retrieve find look lookup query search check show obtain",
    "create add make",
    "delete remove",
    "update change modify edit",
    "calculate compute",
    "information info details data",
]
SYNONYM_GROUP = {term: group for group in SYNONYMS for term in terms(group)}
TARGET = re.compile(r"\b(?:to|into) (?:an? |the )?(\w+)|[为成](\w\w)")
IGNORED = set(terms("up given specified specific by using its one"))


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
    return [*findings, *conflicts(checked)]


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
        is_open = len(properties) == 1 and CATCH_ALL.fullmatch(name) and "enum" not in schema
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


def conflicts(skills: list[Skill]) -> Iterator[Finding]:
    """What is wrong only when the skills are seen together."""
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


def schema_flaws(parameters: Json) -> Iterator[Problem]:
    for path, schema in subschemas(parameters):
        place = path or "The schema"
        if schema.get("enum") == []:
            yield "enum", f"{place} has an empty enum, so no value fits."
        if wrong := [value for value in schema.get("enum", ()) if not is_of_type(value, schema)]:
            yield "enum", f"{place} is of type {schema['type']}, but its enum has {wrong[0]!r}."
        for low, high in BOUNDS:
            if low in schema and high in schema and schema[low] > schema[high]:
                yield "bounds", f"{place} has a {low} above its {high}, so no value fits."
        for name in schema.get("required", ()):
            if "properties" in schema and name not in schema["properties"]:
                yield "required", f"{place} requires {name}, which is not among its properties."


def schema_advice(parameters: Json) -> Iterator[Problem]:
    for path, schema in subschemas(parameters):
        kind, text = schema.get("type"), schema.get("description", "")
        words = set(spaced(path.rpartition(".")[2]).lower().split())
        if (default := schema.get("default")) is not None and not admits(schema, default):
            message = f"The default of {path}, {default!r:.40}, is not a value that it takes."
            yield "default", message
        if kind == "string" and not schema.keys() & {"enum", "const", "format", "pattern"}:
            is_date = words & {"date", "datetime", "birthday"} and "format" not in words
            if is_date and text and not STATES_FORMAT.search(text):
                yield "date-format", f"State the format of {path}, such as YYYY-MM-DD."
            if LISTS_CHOICES.search(text):
                message = f"Make the choices of {path} an enum (Literal), so they're checked."
                yield "choices", message
        is_count = kind in ("integer", "number") and words & COUNTS and "id" not in words
        if is_count and not schema.keys() & LIMITS and not re.search(r"\d", text):
            yield "unbounded", f"State the smallest or largest {path} that makes sense."


def admits(schema: Json, value: Any) -> bool:
    in_range = type(value) not in (int, float) or (
        schema.get("minimum", value) <= value <= schema.get("maximum", value)
    )
    return is_of_type(value, schema) and value in schema.get("enum", [value]) and in_range


def is_of_type(value: Any, schema: Json) -> bool:
    is_whole = isinstance(value, float) and value.is_integer()  # 2.0 may stand for 2
    return has_type(int(value) if is_whole else value, schema)


def meaning(text: str) -> frozenset[str]:
    """A text's terms, with "fetch", "retrieve" and the like made one."""
    for verb in ("获取", "查找", "查看", "搜索", "检索"):
        text = text.replace(verb, "查询")
    found = (term for term in terms(text) if not (len(term) == 2 and HAN.match(term)))
    return frozenset(SYNONYM_GROUP.get(term, term) for term in found if term not in IGNORED)


def set_apart(one: Skill, other: Skill) -> bool:
    """Whether two similar descriptions still differ in their subject or their direction."""
    first, second = meaning(one.description), meaning(other.description)
    if meaning(one.name) & first - second and meaning(other.name) & second - first:
        return True  # lock_door and unlock_door
    if (first ^ second) & {"off", "out", "not"}:
        return True
    targets = [TARGET.findall(skill.description.lower()) for skill in (one, other)]
    return all(targets) and targets[0] != targets[1]  # metres to feet, and feet to metres


def overlaps(skills: Sequence[Skill]) -> Iterator[tuple[Skill, Skill]]:
    """Each skill that resembles an earlier one, with the one that it resembles most."""
    meanings = [meaning(skill.description) for skill in skills]
    frequency = Counter(term for each in meanings for term in each)
    # Similar descriptions share one of their rarest terms, so there is no need to try every pair.
    seen: dict[str, list[int]] = defaultdict(list)
    for position, own in enumerate(meanings):
        rarest = sorted(own, key=lambda term: (frequency[term], term))[:RARE_TERMS]
        others = sorted({other for term in rarest for other in seen[term][-NEIGHBOURS:]})
        alike = {other: len(own & meanings[other]) / len(own | meanings[other]) for other in others}
        closest = max(alike, key=alike.__getitem__, default=position)
        if alike.get(closest, 0) >= ALIKE and not set_apart(skills[position], skills[closest]):
            yield skills[position], skills[closest]
        for term in rarest:
            seen[term].append(position)
