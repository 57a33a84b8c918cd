"""The built-in model: an OpenAI-compatible endpoint that lives inside this process.

A request goes through completions.py, request.py, prompt.py, grammar.py and generate.py, in that
order. They are loaded only when the model is used.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx2

# Recordings name the revision that made them. Change it whenever the replies may change.
REVISION = "smollm3-3b-2"


def transport(name: str = "local") -> httpx2.BaseTransport:
    """The endpoint for "local" or "local:...". The model loads on the first request."""
    from skillkit.local.completions import Endpoint

    return Endpoint(name)


def model_path(name: str = "local", source: str | Path | None = None) -> Path:
    """The model's GGUF file, which other servers can run too.

    If it is not here yet, this gets it: from the hub, or from the file or folder `source`.
    """
    from skillkit.local.weights import locate

    return locate(name, agreed=True, source=source)


setup = model_path  # the name to use when getting the model is the point
