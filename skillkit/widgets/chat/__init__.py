"""The playground's chat: the panel, its settings, its shelf of skills, and one turn."""

from skillkit.widgets.chat.chat import Chat

__all__ = ["Chat"]
