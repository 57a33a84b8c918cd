"""A file is replaced whole or not at all."""

from pathlib import Path

import pytest

from skillkit.atomic import write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    write_atomically(path := tmp_path / "a", "old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, "new")
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_busy_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", busy)
    write_atomically(path := tmp_path / "a", "new")
    assert path.read_text("utf-8") == "new"
