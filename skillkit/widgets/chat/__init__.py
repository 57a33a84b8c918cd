"""The playground's chat: the panel, its controls, and one turn."""

from skillkit.widgets.chat.chat import Chat

__all__ = ["Chat"]
