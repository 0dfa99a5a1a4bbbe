"""The stated limits. docs/sources.md says what happens past each."""

MAX_NOTE_CHARACTERS = 2_000_000
MAX_LABEL_CHARACTERS = 1000
MAX_EPISODE_NOTES = 500
MAX_EPISODE_ROWS = 5000
