import re

import pytest


def surrogate(reader, text, **arguments):
    return reader.published(text, mode="surrogate", **arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021-04-25", "2021-05-05"),
        ("on 4/25/21", "on 5/5/21"),
        ("12/25/2020", "01/04/2021"),
        ("25/04/2021 and 03/05/2021", "05/05/2021 and 13/05/2021"),
        ("April 22nd, 2021", "May 2nd, 2021"),
        ("25APR21", "05MAY21"),
        ("Monday, 3 Jan 2022", "Thursday, 13 Jan 2022"),
        ("20210425", "20210505"),
        ("on 2/20, then 3/9/2024", "on 3/1, then 3/19/2024"),
        ("2021年4月25日", "2021年5月5日"),
        ("２０２１．０４．２５", "２０２１．０５．０５"),
        ("二〇二一年十二月二十五日", "二〇二二年一月四日"),
        ("in March 2021", "in [DATE]"),
        ("at Christmas", "at [DATE]"),
        ("农历八月初三", "[DATE]"),
        ("2021-02-30", "[DATE]"),
        ("DOB: 4/25/1970", "DOB: [DATE]"),
        ("aged 95", "aged 90+"),
    ],
)
def test_a_date_moves_in_its_own_spelling_or_is_masked(reader, text, expected):
    assert surrogate(reader, text) == expected


def test_a_known_birth_date_is_masked_with_no_label(reader):
    assert surrogate(reader, "4 March 1950", known=[("DATE", "1950-03-04")]) == "[DATE]"


def test_a_patient_keeps_one_name_across_notes(reader):
    given, family = surrogate(reader, "Mrs. Ann Okafor").split()[1:]
    assert (given, family) != ("Ann", "Okafor")
    assert surrogate(reader, "Name: OKAFOR, ANN") == f"Name: {family}, {given}".upper().replace("NAME", "Name")


def test_a_chinese_surname_is_the_same_in_every_form(reader):
    whole, titled = re.fullmatch("患者(...)，男。(.)先生", surrogate(reader, "患者赵德柱，男。赵先生")).groups()
    assert whole[0] == titled != "赵"


def test_a_chinese_given_name_is_the_same_on_its_own(reader):
    whole, given = re.fullmatch("患者(...)，男。(..)已睡", surrogate(reader, "患者赵德柱，男。德柱已睡")).groups()
    assert whole[1:] == given != "德柱"


def test_another_seed_gives_other_stand_ins(reader):
    assert len({surrogate(reader, "Mrs. Ann Okafor, MRN 4471902", seed=bytes([seed])) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("MRN HX-4471", r"MRN [A-Z]{2}-\d{4}"),
        ("(303) 555-0111", r"\(\d{3}\) \d{3}-\d{4}"),
        ("lou@clinic.net", r"[a-z.]+@example\.org"),
        ("at Elmhurst Hospital", r"at [A-Z][a-z]+ Hospital"),
        ("在青岚市人民医院", "在..市人民医院"),
    ],
)
def test_a_stand_in_keeps_the_shape(reader, text, shape):
    result = surrogate(reader, text)
    assert re.fullmatch(shape, result)
    assert result != text
