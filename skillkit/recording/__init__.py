"""Record a model's replies once, and replay them after, so that a notebook gives the same output.

`file.py` stores the replies, `transport.py` stands between the SDK and the network, `older.py`
finds replies that are filed another way, and `kernel.py` runs a notebook for `skillkit record`.
"""

from skillkit.recording.file import replay

__all__ = ["replay"]
