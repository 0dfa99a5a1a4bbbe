"""Column names as people spell them."""

import re
import unicodedata


def column_name(header: str) -> str:
    """The name by which SQL knows a column: ` Note ID ` is `note_id`."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")


def squeezed(header: str) -> str:
    """The form in which names are compared: `Note ID`, `note_id` and `NoteId` are one name."""
    return column_name(header).replace("_", "")
