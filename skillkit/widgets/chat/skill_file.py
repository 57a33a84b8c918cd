"""A file of skills that the playground follows as it is edited."""

import ast
import ctypes
import sys
import threading
import time
from concurrent import futures
from contextlib import suppress
from pathlib import Path

from skillkit.define.collection import Skills
from skillkit.define.files import load_skills
from skillkit.errors import DefinitionError
from skillkit.state import close_when_unused
from skillkit.views.language import tr
from skillkit.workers import POLL_SECONDS, Stop, in_thread

LOAD_SECONDS = 20


class SkillFile:
    """If the file breaks, `error` says how, and `skills` are the last ones that worked."""

    def __init__(self, path: Path) -> None:
        self.path, self.skills, self.error = path, Skills(), ""
        self.unmarked: list[str] = []  # functions that look meant as skills, and are not
        self._content: bytes | None = None
        self._read_at, self._gave_up = 0.0, False

    def refresh(self, retry: bool = False) -> bool:
        """Load it if it has changed, and say whether there are new skills."""
        content = self.path.read_bytes() if self.path.is_file() else None
        edited = self._edited_imports()
        # An unchanged file is not run again, which would empty its lists and dicts.
        is_same = content is not None and content == self._content and not edited
        if is_same and (not self.error or (self._gave_up and not retry)):
            return False
        if edited:
            self._forget_imports()
        self._content, self._read_at = content, time.time()
        try:
            old, self.skills = self.skills, self._load()
        except DefinitionError as error:
            self.error = str(error).replace(str(self.path), self.path.name)
            return False
        close_when_unused(old)
        self.error, self.unmarked = "", self._unmarked(content or b"")
        return True

    def _load(self) -> Skills:
        threads: list[int] = []

        def load() -> Skills:
            threads.append(threading.get_ident())
            return load_skills(self.path)

        loading, deadline, stop = in_thread(load), time.monotonic() + LOAD_SECONDS, Stop()
        try:
            while not futures.wait([loading], POLL_SECONDS).done and not stop.is_set():
                if self.path.suffix == ".py" and time.monotonic() > deadline:
                    break
        finally:
            self._gave_up = not loading.done()
            if self._gave_up:  # Python has no other way to end a thread, which may fill a core
                exit_ = ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(threads[0]), exit_)
                why = tr("It did not finish loading. Does its top level loop, or wait for input?")
                self.error = f"{self.path.name}: {why}"
        if self._gave_up:
            raise DefinitionError(self.error)
        return loading.result()

    def _imports(self) -> dict[str, Path]:
        """The imported modules that lie beside the file, or in a package beside it."""
        folder = self.path.resolve().parent
        tops = {path.stem for path in folder.glob("*")} - {"skillkit", "__main__"}
        files = {
            name: Path(getattr(module, "__file__", None) or "")
            for name, module in sys.modules.copy().items()
            if name.partition(".")[0] in tops
        }
        return {name: file for name, file in files.items() if _is_module_in(folder, name, file)}

    def _edited_imports(self) -> bool:
        times = (file.stat().st_mtime for file in self._imports().values() if file.exists())
        return any(0 < self._read_at < changed <= time.time() for changed in times)

    def _forget_imports(self) -> None:
        """All of them, since one may hold names from another."""
        for name in self._imports():
            # Python trusts its compiled copy if the size and the second of the edit are the same.
            with suppress(OSError):
                Path(getattr(sys.modules.pop(name), "__cached__", None) or "").unlink()

    def _unmarked(self, content: bytes) -> list[str]:
        """Public functions that are no skill, and that nothing else in the file uses."""
        if self.path.suffix != ".py":
            return []
        tree = ast.parse(content)
        known = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        if "skills" in known:  # the file lists its skills itself
            return []
        known |= {"main", *(skill.name for skill in self.skills)}
        functions = (n for n in tree.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef))
        plain = (function.name for function in functions if not function.decorator_list)
        return [name for name in plain if name not in known and not name.startswith("_")]


def _is_module_in(folder: Path, name: str, file: Path) -> bool:
    top = name.partition(".")[0]
    return file == folder / f"{top}.py" or file.is_relative_to(folder / top)
