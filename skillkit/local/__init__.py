"""The built-in model: an OpenAI-compatible endpoint that lives inside this process."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx2

# Recordings name the revision that made them. Change it whenever the replies may change.
REVISION = "smollm2-1.7b-2"


def transport(name: str = "local") -> "httpx2.BaseTransport":
    """The endpoint for "local" or "local:<file>.gguf". The model loads on the first request."""
    from skillkit.local.endpoint import Endpoint

    return Endpoint(name)


def model_path(name: str = "local") -> Path:
    """The model's GGUF file, downloaded and converted if need be. Other servers can run it too."""
    from skillkit.local.weights import locate

    return locate(name)
