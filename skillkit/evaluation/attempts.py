from skillkit.evaluation.progress import Attempt, collect, digest

__all__ = ["Attempt", "collect", "digest"]
