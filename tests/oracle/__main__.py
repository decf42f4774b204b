"""Lets `python3 tests/oracle` run the command line from any folder."""
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from oracle import cli
    sys.exit(cli.main())
