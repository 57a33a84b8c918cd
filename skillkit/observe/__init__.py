"""Observers that read the record of a run: an audit log and OpenTelemetry spans."""
