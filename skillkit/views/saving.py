"""What JupyterLab saves of a widget."""

from typing import Any

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
# An option for Jupyter's server.
KEEP_PICTURES = f"--FileContentsManager.pre_save_hook={__name__}.keep_pictures"


def keep_pictures(model: dict[str, Any], **_: object) -> None:
    """Save a panel's still picture alone. Once its kernel is gone, a live widget is an error."""
    cells = model["content"].get("cells", ()) if model.get("type") == "notebook" else ()
    for cell in cells:
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if 'class="skillkit' in "".join(data.get("text/html", "")):
                data.pop(LIVE_WIDGET, None)
