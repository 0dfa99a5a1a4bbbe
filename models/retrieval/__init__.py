"""Cohort search over a published index, with no Spark."""
