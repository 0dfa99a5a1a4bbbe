"""Laboratory results and vital signs: names to analytes, values to numbers, units to UCUM."""
