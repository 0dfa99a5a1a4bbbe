"""The seam to Spark NLP. Nothing here imports it, or needs its jars, until a pipeline is named."""
