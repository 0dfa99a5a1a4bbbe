"""What each input table goes through on an executor, after intake and before it is staged. No Spark."""
