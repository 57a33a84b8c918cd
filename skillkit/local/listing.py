"""List functions for the model in few tokens: reading them is most of a request's time."""

import re
from collections.abc import Iterator
from typing import Any

from skillkit.local.schema import as_json, fields, variants
from skillkit.local.support import stems
from skillkit.record import Json

SHORT_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
RULES = {"minimum": "from", "maximum": "up to", "pattern": "matching"}
IDLE_WORDS = "name value want need which that this whose from used should specific specify given"
# What happens without an optional value is no help in reading one, and the model would copy it.
IF_ABSENT = re.compile(
    r"(?:^|(?<=[.,;]) | \()(?:the |by |it |this (?:\w+ )?is )?"
    r"(?:defaults?\b|optional\b(?! \w)|if not (?:specified|provided|given)).*?(?:\.(?= |$)|$)",
    re.IGNORECASE,
)


def heading(function: Json) -> str:
    about = " ".join((function.get("description") or "").split())
    return as_json({"name": function["name"], "description": about})  # as a call will spell it


def describe(function: Json) -> str:
    """A function as a few lines, in under half the tokens of its JSON."""
    return "\n".join([heading(function), *parameters(function)])


def details(function: Json) -> str:
    """The parameters of a function whose heading the model has read."""
    return "\n".join([as_json({"name": function["name"]}), *parameters(function)])


def parameters(function: Json) -> Iterator[str]:
    root = function.get("parameters") or {}
    return parameter_lines(root, root, "", stems(f"{heading(function)} {IDLE_WORDS}"))


def parameter_lines(schema: Json, root: Json, indent: str, known: set[str]) -> Iterator[str]:
    required, optional = fields(schema)
    for key, field in (required | optional).items():
        forms = variants(field, root)
        kind = type_name(field, root) + (", optional" if key in optional else "")
        kind += "".join(f", {word} {forms[0][k]}" for k, word in RULES.items() if k in forms[0])
        about = " ".join(str(forms[0].get("description", "")).split())
        about = IF_ABSENT.sub("", about) if key in optional else about
        about = re.sub(r"^(The|A|An) ", "", about).strip(" .,;")
        is_news = stems(about) - known - stems(f"{key} {kind}")
        yield f"{indent}- {key} ({kind}){f': {about}' if is_news else ''}"
        for form in forms if len(indent) < 4 else ():
            inner = variants(form["items"], root)[0] if "items" in form else form
            yield from parameter_lines(inner, root, indent + "  ", known)


def type_name(schema: Any, root: Json, depth: int = 0) -> str:
    forms = [form for form in variants(schema, root) if form.get("type") != "null"]
    if len(forms) > 4 or depth > 3:
        return "any"
    names = []
    for form in forms:
        if form.get("enum"):
            names.append("|".join(str(member) for member in form["enum"]))
        elif form["type"] == "array":
            names.append(f"list of {type_name(form.get('items'), root, depth + 1)}")
        else:
            names.append(form.get("format") or SHORT_TYPES.get(form["type"], "dict"))
    return " or ".join(names)
