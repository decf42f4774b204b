"""What a program may have beside plain arithmetic, control flow and calls."""
