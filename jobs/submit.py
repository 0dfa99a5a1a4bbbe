"""The application file for spark-submit, which takes the command line's arguments after it."""

from importlib import import_module

if __name__ == "__main__":  # Run as a script, it is in no package, and so cannot import relatively.
    import_module("nightrounds.jobs.cli").main()
