from skillkit.ask.endpoint import from_environment, from_file
from skillkit.env import find_env_file

__all__ = ["find_env_file", "from_environment", "from_file"]
