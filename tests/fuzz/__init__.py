"""Finds faults in the optimizer with random programs. docs/fuzzing.md says how, and `campaign.py` is the way in."""
