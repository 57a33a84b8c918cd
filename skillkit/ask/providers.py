from skillkit.providers import PROVIDERS

__all__ = ["PROVIDERS"]
