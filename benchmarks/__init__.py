"""Every measured figure of the docs: `python -m benchmarks CORPORA`."""
