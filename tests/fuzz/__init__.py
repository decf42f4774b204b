"""Finds faults in the optimizer with random programs, as docs/internals/fuzzing.md says. Start at `campaign.py`."""
