"""The text pass: language, sections, sentences and assertion, and the annotator that joins its steps."""
