"""The book directory, which is the only truth: its logs, artifacts, manifest and commit saga."""
