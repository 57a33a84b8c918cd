from skillkit.recording.kernel import execute, execute_recorded

__all__ = ["execute", "execute_recorded"]
