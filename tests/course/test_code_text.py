"""A translation changes the strings and comments of code, and nothing else."""

import ast
import random

import nbformat
import pytest
import yaml

from skillkit.course import edition
from skillkit.course.code_text import missing_and_unused, substitute, texts
from skillkit.errors import DefinitionError

CODE = '''@skill(kind="read")  # only reads, so it's safe
def greet(name: str) -> str:
    """Greet a person.

    Args:
        name: Who it is.
    """
    return f"Good day, {name!r:>5} of {home['the town']}." + 'No # comment'
'''
ENTRIES = {
    "only reads, so it's safe": "只读",
    "Greet a person.\n\nArgs:\n    name: Who it is.": "问候。\n\nArgs:\n    name: 是谁。",
    "Good day, {name!r:>5} of {home['the town']}.": "{home['城镇']}的{name!r:>5}，你好。",
    "No # comment": "",
}


def test_each_kind_of_text_is_replaced_in_its_place():
    assert missing_and_unused([CODE], ENTRIES) == ([], [])
    assert substitute(CODE, ENTRIES).splitlines() == [
        '@skill(kind="read")  # 只读',
        "def greet(name: str) -> str:",
        '    """问候。',
        "",
        "    Args:",
        "        name: 是谁。",
        '    """',
        """    return f"{home['城镇']}的{name!r:>5}，你好。" + 'No # comment'""",
    ]


@pytest.mark.parametrize(
    "chinese", ["你好", "{other}", "{name}{exit()}", '{name}" + f"', '"{name}']
)
def test_an_f_string_keeps_its_fields(chinese):
    with pytest.raises(DefinitionError, match="must have the fields"):
        substitute('f"Hello {name}"', {"Hello {name}": chinese})


def test_what_is_missing_is_listed_as_yaml_and_so_is_what_is_unused():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CODE)])
    with pytest.raises(DefinitionError) as error:
        edition.check_entries(notebook, {"Gone away": "没了"})
    missing, unused = (part.partition("\n")[2] for part in str(error.value).split("Nothing uses"))
    assert list(yaml.safe_load(missing)) == list(ENTRIES)
    assert list(yaml.safe_load(unused)) == ["Gone away"]


@pytest.mark.parametrize("seed", range(5))
def test_any_translation_becomes_the_value_and_leaves_the_code_alone(seed):
    pick = random.Random(seed)

    def text():
        marks = ["'", '"', '"""', "\\", "#", "\n", " ", "{", "字", "😀", "f", "n"]
        return "x" + "".join(pick.choices(marks, k=pick.randrange(6))) + pick.choice("x'\"\\")

    def program(values, literals):
        return "\n".join(f"v{n} = g({literals[v]})  # it's {n}" for n, v in enumerate(values))

    for _ in range(50):
        entries = {text(): text() for _ in range(4)}
        literals = {value: repr(value) for value in [*entries, *entries.values()]}
        for plain, form in [("a b", '"""{}"""'), ("c\\d", 'r"{}"'), ("e\nf", "'''{}'''")]:
            entries[plain], literals[plain] = text(), form.format(plain)
        code = program(entries, literals)
        assert [each.key for each in texts(code) if each.kind == "string"] == list(entries)
        wanted = program(entries.values(), {value: repr(value) for value in entries.values()})
        assert ast.dump(ast.parse(substitute(code, entries))) == ast.dump(ast.parse(wanted))
