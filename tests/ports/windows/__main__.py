"""Runs this folder's tests, and takes unittest's flags. tests/run.py cannot: its process pool hangs under Wine."""

import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))
unittest.main(None, argv=[sys.argv[0], "discover", "-s", str(HERE), *sys.argv[1:]])
