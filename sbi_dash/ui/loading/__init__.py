"""From the files that a visitor drops to `visitor.recording`."""
