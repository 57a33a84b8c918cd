from skillkit.atomic import write_atomically as write_whole
from skillkit.recording.file import Recording, replay

__all__ = ["Recording", "replay", "write_whole"]
