"""The application file for spark-submit, which takes the command line's arguments after it."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":  # Run as a script, it is in no package, and so cannot import relatively.
    # Python puts a script's folder on the path, where our `tables.py` would stand in for a library's.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]
    import_module("nightrounds.jobs.cli").main()
