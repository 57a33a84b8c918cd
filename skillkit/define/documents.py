"""Read a JSON or YAML document, as people write it, into plain data within limits."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import yaml

from skillkit.define.schema import levels
from skillkit.errors import DefinitionError
from skillkit.record import Json

FilePath = str | os.PathLike[str]
MAX_SIZE = 16 * 2**20
MAX_NESTING = 100
TOO_LARGE = f"it is larger than {MAX_SIZE >> 20} MB"
TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"

# Strings are matched too, so that what is inside them is left alone.
STRING = r'("(?:[^"\\]++|\\.)*+"?)'
COMMENT_OR_ODD_SPACE = re.compile(STRING + r"|//[^\r\n]*|/\*.*?(?:\*/|\Z)|[\xa0\u3000\ufeff]", re.S)
TRAILING_COMMA = re.compile(STRING + r"|,(?=\s*+[]}])", re.S)

# In YAML only these become other values, so `no`, dates and 007 stay text.
NOT_TEXT = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?",
    "merge": r"<<",
}
SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
TAG = "tag:yaml.org,2002:"
MAX_ALIASED = MAX_SIZE // 8  # characters that aliases may add


def read_data(path: FilePath, text: str | None = None) -> Any:
    """The content of a JSON or YAML file. `text` stands in for what is on disk."""
    path = Path(path).expanduser()
    with naming(path):
        return parse_file(path, text)


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the name of the file before an error about it."""
    try:
        yield
    except DefinitionError as error:
        raise DefinitionError(f"{source}: {error}") from error.__cause__


def read_text(path: Path) -> str:
    """A text file of at most MAX_SIZE bytes. The caller adds the file's name to an error."""
    try:
        if path.stat().st_size > MAX_SIZE:
            raise DefinitionError(TOO_LARGE)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DefinitionError(f"can't be read ({error.strerror})") from None
    except UnicodeDecodeError:
        raise DefinitionError("it is not UTF-8 text. Save it again as UTF-8.") from None


def parse_file(path: Path, text: str | None) -> Any:
    suffix = path.suffix.lower()
    is_there = text is not None or path.exists()
    if is_there and suffix not in (".json", ".jsonc", ".yaml", ".yml"):
        raise DefinitionError("expected a .json, .jsonc or .yaml file, or .py for skills")
    text = read_text(path) if text is None else text
    return parse_json(text) if suffix.startswith(".json") else parse_yaml(text)


def parse_json(text: str) -> Any:
    """JSON that may have comments and trailing commas. A key given twice is refused."""
    if len(text) > MAX_SIZE:
        raise DefinitionError(TOO_LARGE)
    # The json5 library reads this too, but needs seconds for what `json` does in a millisecond.
    for pattern in (COMMENT_OR_ODD_SPACE, TRAILING_COMMA):
        # Spaces take their place, so that an error's line and column stay right.
        text = pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    try:
        data = json.loads(text, object_pairs_hook=_unique_keys, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        near = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        place = f"line {error.lineno}, column {error.colno}" + (f", at {near!r}" if near else "")
        raise DefinitionError(f"Not valid JSON ({place}): {error.msg}.") from None
    except RecursionError:
        raise DefinitionError(TOO_DEEP) from None
    except ValueError as error:
        raise DefinitionError(str(error)) from None
    return _check_nesting(data)


def _unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise DefinitionError(f"the key {key!r} is given twice")
        found[key] = value
    return found


def _check_nesting(data: Any) -> Any:
    if sum(1 for _ in levels(data)) > MAX_NESTING:
        raise DefinitionError(TOO_DEEP)
    return data


def _not_a_number(word: str) -> None:
    raise DefinitionError(f"{word} is not a JSON number")


class Loader(SafeLoader):  # type: ignore[misc]
    yaml_implicit_resolvers: ClassVar = {
        None: [(TAG + kind, re.compile(f"({pattern})$")) for kind, pattern in NOT_TEXT.items()]
    }
    yaml_constructors: ClassVar = {
        tag: build
        for tag, build in SafeLoader.yaml_constructors.items()
        if tag is None or tag.removeprefix(TAG) in (*NOT_TEXT, "str", "seq", "map")
    }

    def flatten_mapping(self, node: Any) -> None:
        """Make each key text, and refuse one that is given twice. A merged key may be replaced."""
        if not hasattr(node, "checked"):
            node.checked = True
            for key, _ in node.value:
                key.tag = key.tag if key.tag == TAG + "merge" else TAG + "str"
            try:
                _unique_keys([(key.value, None) for key, _ in node.value if key.id == "scalar"])
            except DefinitionError as error:
                raise DefinitionError(f"from line {node.start_mark.line + 1}, {error}") from None
        super().flatten_mapping(node)


def parse_yaml(text: str) -> Any:
    """The one document in the text, or a list if there are several."""
    try:
        _check_limits(text)
        documents = [each for each in yaml.load_all(text, Loader) if each is not None]
    except DefinitionError:
        raise
    except RecursionError:
        raise DefinitionError(TOO_DEEP) from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        problem = re.sub(r'\s+in "<.*?>",', " at", " ".join(str(error).split()))
        hint = " Indent with spaces, not tabs." if re.search(r"(?m)^ *\t", text) else ""
        raise DefinitionError(f"Not valid YAML: {problem}.{hint}") from None
    return _check_nesting(documents[0] if len(documents) == 1 else documents)


def _check_limits(text: str) -> None:
    """Measure the document before building it: a few aliases can stand for gigabytes."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = aliased = 0
    for event in yaml.parse(text, Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes.pop(event.anchor, None)
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            total += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in sizes:
                raise DefinitionError(f"the alias *{event.anchor} is undefined or inside itself")
            total, aliased = total + sizes[event.anchor], aliased + sizes[event.anchor]
        if len(opened) > MAX_NESTING:
            raise DefinitionError(TOO_DEEP)
        if aliased > MAX_ALIASED:
            raise DefinitionError(f"its aliases stand for more than {MAX_ALIASED >> 20} MB")
