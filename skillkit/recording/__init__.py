"""Record a model's replies once, and replay them after, so that a notebook gives the same output.

`file.py` stores the replies, `transport.py` stands between the SDK and the network, `older.py`
finds the replies that version 0.2 filed, and `kernel.py` runs a notebook for `skillkit record`.
"""

from skillkit.recording.file import replay

__all__ = ["replay"]
