"""The clinical models and the trainers. No Spark."""
