"""Teach a tiny model your own skills.

`recipe.py` has the steps. The examples become wordings (`wordings.py`), a model rewords them
(`rewording.py`), and they are filled with other values (`variation.py`) to make a training set
(`dataset.py`). `lora.py` trains on it, and `local/tuned.py` runs the result.
"""

from skillkit.training.recipe import Training, prepare, train

__all__ = ["Training", "prepare", "train"]
