"""The Great Expectations suites, the leak check and the gate that runs them."""
