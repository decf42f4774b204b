"""Runs a module before and after optimization, and compares its behaviour and what a debugger shows.

docs/internals/oracle.md says what is checked. `verdict.Reference` is the way in.
"""
