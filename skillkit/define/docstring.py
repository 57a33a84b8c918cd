"""A docstring, in Google, NumPy or Sphinx style, as descriptions for the model."""

import inspect
import re

# Spellings that people use and the parser doesn't know. It keeps one section of each title.
RESPELLINGS = {
    r"^(Args|参数) *[:：] *$": "Args:",
    r"^Keyword Arg(ument)?s:$": "Params:",
    r"^Other Parameters:$": "Attributes:",
    r"^(Returns?|返回值?) *[:：] *$": "Returns:",
    r"^( +[A-Za-z_]\w*(?: ?\(.*?\))?)：": r"\1: ",
}


def read_docstring(doc: str) -> tuple[str, dict[str, str]]:
    """The description of the function, and that of each parameter."""
    import docstring_parser

    text = inspect.cleandoc(doc)
    if re.match(r"(Args|Arguments|Parameters|参数)[:：]\n\S", text):  # cleandoc lost the indent
        text = re.sub(r"\n(?!(Returns|Raises|Yields):\n)", "\n    ", text)
    for pattern, spelling in RESPELLINGS.items():
        text = re.sub(pattern, spelling, text, flags=re.MULTILINE)
    parsed = docstring_parser.parse("\n" + text)
    notes = {
        name.strip(): entry.description.strip()
        for entry in parsed.params
        for name in entry.arg_name.split(",")
        if entry.description
    }
    return (parsed.description or "").strip(), notes
