"""Fictional identifiers. US phones are 555-01xx, social security numbers start 000, and resident IDs name no region."""

from datetime import date
from random import Random

_ID_WEIGHTS = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
_ID_CHECK_CHARACTERS = "10X98765432"
_NO_SUCH_REGION = "990101"


def phone(language: str, rng: Random) -> str:
    if language == "zh":
        return f"1540000{rng.randrange(10_000):04}"
    return f"{rng.choice((202, 312, 415, 503, 617, 808))}-555-01{rng.randrange(100):02}"


def national_id(language: str, born: date, sex: str, rng: Random) -> str:
    if language == "en":
        return f"000-{rng.randint(10, 99)}-{rng.randint(1000, 9999)}"
    body = f"{_NO_SUCH_REGION}{born:%Y%m%d}{rng.randrange(100):02}{2 * rng.randrange(5) + (sex == 'male')}"
    checksum = sum(int(digit) * weight for digit, weight in zip(body, _ID_WEIGHTS, strict=True))
    return body + _ID_CHECK_CHARACTERS[checksum % 11]
