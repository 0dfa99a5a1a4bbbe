"""The patient's age and sex, as the opening of a note states them."""


def age_and_sex(plain_text: str) -> tuple[int | None, str | None]:
    return None, None
