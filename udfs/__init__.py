"""What runs on executors: plain functions over text, Arrow and NumPy, with no Spark import."""
