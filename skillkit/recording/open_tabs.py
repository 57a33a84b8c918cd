"""Keep a browser tab that was opened before `skillkit record` from saving over recorded outputs.

Such a tab still shows live replies, which no recording has, so nbval would fail on them.
`skillkit record` stamps the notebook, and `skillkit lab` loads this module into Jupyter's server.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from skillkit.record import Json

STAMP = "skillkit"


def stamp(notebook: Json, replies: list[Json]) -> None:
    """Note in the notebook's metadata which replies its outputs came from."""
    if replies:
        digest = hashlib.sha256(json.dumps(replies).encode()).hexdigest()[:16]
        notebook["metadata"][STAMP] = {"replies": digest}


def keep_recorded_outputs(model: Json, path: str, contents_manager: Any, **_: Any) -> None:
    """Before a save from such a tab: a cell whose code is unchanged keeps its recorded outputs."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    try:
        saved = json.loads(Path(contents_manager.root_dir, path.strip("/")).read_bytes())
        recorded = saved["metadata"][STAMP]
    except OSError, ValueError, LookupError, TypeError:  # a new file, or one never recorded
        return
    notebook = model["content"]
    if notebook["metadata"].get(STAMP) == recorded:
        return
    waiting = [cell for cell in saved["cells"] if cell["cell_type"] == "code"]
    for cell in notebook["cells"]:
        same = (old for old in waiting if "".join(old["source"]) == "".join(cell["source"]))
        if cell["cell_type"] == "code" and (old := next(same, None)):
            waiting.remove(old)
            if cell["execution_count"]:  # outputs that were cleared stay cleared
                cell["outputs"], cell["execution_count"] = old["outputs"], old["execution_count"]
    # The tab stays out of date until it is reloaded, so its next save must be seen as such too.
    notebook["metadata"][STAMP] = recorded


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_recorded_outputs)


def _jupyter_server_extension_points() -> list[Json]:
    return [{"module": __name__}]
