"""Bytes to text, strictly, for every reader of users' files."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from ...schemas.errors import InputError


class File(NamedTuple):
    """A file on this machine's disk or, when `content` is given, one that was fetched from elsewhere."""

    path: str
    encoding: str = "utf-8"
    content: bytes | None = None

    @property
    def name(self) -> str:
        return Path(self.path).name


@contextmanager
def opened(file: File, newline: str | None = None) -> Iterator[TextIO]:
    """The file as text. What goes wrong in reading it becomes an InputError that quotes none of it."""
    encoding = "utf-8-sig" if codecs.lookup(file.encoding).name == "utf-8" else file.encoding
    try:
        with Path(file.path).open("rb") if file.content is None else io.BytesIO(file.content) as raw:
            plain: BinaryIO | gzip.GzipFile = gzip.GzipFile(fileobj=raw) if file.name.lower().endswith(".gz") else raw
            with io.TextIOWrapper(plain, encoding=encoding, newline=newline) as text:
                yield text
    except UnicodeError:
        raise InputError(
            f"{file.name} is not {file.encoding} text. Set `encoding` to the one it was saved in: "
            "gb18030 (Chinese Windows), cp1252 (Western Windows), utf-16 (Excel's Unicode text) or utf-8."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{file.name} is not a whole gzip file.") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {file.path}: {error.strerror}.") from None
