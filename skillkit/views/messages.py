"""Show skillkit's errors, repair notes and lint findings in the reader's language.

A run keeps them in English, as the model is told them, so they are translated only when they are
drawn. `zh/messages/KIND.yaml` has a template for each message of a kind. A field that is named
after a kind, such as {fault}, is translated in turn, and any other field is a value that is kept.
"""

import re
from functools import cache
from string import Formatter

from skillkit.views import language

LONGEST, DEEPEST = 4_000, 20  # past these, a message stays in English
VALUE = r'(?>"(?:[^"\\]|\\.)*"|.)*?'  # text in quotes is passed over whole
Template = tuple[re.Pattern[str], str]


def translate(message: str, kind: str = "error", depth: int = 0) -> str:
    """A message of this kind, such as "repair". One that skillkit did not write stays as it is."""
    if len(message) > LONGEST or depth > DEEPEST:
        return message
    templates = _templates(language.current)
    for pattern, translation in templates.get(kind, ()):
        if found := pattern.fullmatch(message):
            fields = found.groupdict().items()
            # {fault2} is a second field of the kind "fault".
            inner = {name: translate(text, name.rstrip("2"), depth + 1) for name, text in fields}
            return translation.format(**inner)
    return message


@cache
def _templates(code: str) -> dict[str, list[Template]]:
    """For each kind, its templates in the order of the file. The first that fits is used."""
    return {
        name.removesuffix(".yaml"): [(pattern_of(english), text) for english, text in file.items()]
        for name, file in language.catalogues(f"{code}/messages").items()
    }


def pattern_of(template: str) -> re.Pattern[str]:
    """Each field ends where the next words first appear, so a long text is matched quickly."""
    steps, field = [], ""
    for words, name, _, _ in Formatter().parse(template):
        steps.append(field + re.escape(words))
        field = f"(?P<{name}>{VALUE})" if name else ""
    *first, last = [*steps, field] if field else steps
    return re.compile("".join(f"(?>{step})" for step in first) + last, re.DOTALL)
