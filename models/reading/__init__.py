"""What the clinical models share in reading a note: bilingual patterns, numbers and durations."""
