"""YAML read as the JSON data that its writer meant: `no`, dates and 007 stay text."""

import re
from typing import Any, ClassVar

import yaml

from skillkit.define.jsonc import MAX_NESTING, MAX_SIZE, TOO_DEEP, check_nesting, unique_keys
from skillkit.errors import DefinitionError

TAG = "tag:yaml.org,2002:"
MAX_ALIASED = MAX_SIZE // 8  # characters that aliases may add
NOT_TEXT = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?",
    "merge": r"<<",
}
SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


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
                unique_keys([(key.value, None) for key, _ in node.value if key.id == "scalar"])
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
    return check_nesting(documents[0] if len(documents) == 1 else documents)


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
