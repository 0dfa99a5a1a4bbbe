"""The demo: a fictional warehouse to run the pipeline on."""
