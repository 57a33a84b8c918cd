"""The travel example in Chinese: its code is run again, with the texts of code/travel.yaml.

`in_chinese` would not do, since the cities are in the skills' types as well as in their results.
"""

from pathlib import Path

from skillkit import examples
from skillkit.course.code_text import substitute
from skillkit.views.language import catalogues

_folder = Path(examples.__file__).parent  # this file also works as a copy, in lesson 12's registry
_english = (_folder / "travel.py").read_text(encoding="utf-8")
exec(substitute(_english, catalogues(_folder / "zh/code")["travel.yaml"]))
