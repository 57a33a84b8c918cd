"""Execute the calls that passed the checks. `execute(skills, call)` checks and runs one call."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    """`from skillkit import execute` gives this package, so calling it calls that function."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return import_module("skillkit.execute.executor").execute(*args, **kwargs)


sys.modules[__name__].__class__ = _CallablePackage
