import pytest

CASES = [
    ("NAME", "Ann Lee", "{LEE, ANN} slept. {ann lee} ate. {Ann} left; the channel leeway."),
    ("NAME", "Alva958 Dickinson688", "{Alva958} has a cough."),
    ("NAME", "José Núñez", "{jose nunez} and {ＮＵＮＥＺ}"),
    ("NAME", "May Little", "{May} says she may have a little pain. May need rest. Ms {Little} agrees."),
    ("NAME", "Tom Parkinson", "{Parkinson} has Parkinson's disease."),
    ("NAME", "Rose Wilson", "{rose} is tired; the fever rose again. {Wilson}'s test results came."),
    ("NAME", "Jan Weiß", "{JAN WEISS}"),
    ("NAME", "김민준", "{김민준} 환자"),
    ("NAME", "张伟", "{张 伟}，{張偉}，{张某}，{小张}，{老张}，{张}先生，紧张，一张床。"),
    ("NAME", "张力", "患者{张力}，肌张力正常。"),
    ("NAME", "王平安", "嘱{王平安}休息，母子平安。"),
    ("NAME", "张伟", "{zhangwei}，{WEI ZHANG} 来诊。"),
    ("PHONE", "+1 (303) 555-0111", "try {3035550111} or {555 0111}"),
    ("ID", "44719020", "see {4471 9020}"),
    ("ID", "250000", "ref {250000}"),
    ("ID", "7", "7 mg on day 7, GCS 7"),
    ("ID", "5000", "heparin 5000 units"),
    ("ID", "P1042", "tube {p1042}"),
    ("LOCATION", "12 mill bank, Reading", "from {12 Mill Bank}"),
    ("LOCATION", "桃源里", "回{桃源里}休养"),
    ("ORGANIZATION", "Blood Works", "shifts with {blood works}"),
    ("DATE", "1950-03-04", "wristband {03041950}"),
    ("DATE", "1926-03-04", "a child of {1926}"),
    ("DATE", "1980-03-04", "a child of 1980"),
]


@pytest.mark.parametrize(("label", "value", "case"), CASES)
def test_a_known_value_goes_in_any_spelling(reader, label, value, case):
    assert reader.marked(case, known=[(label, value)]) == case


@pytest.mark.parametrize(
    ("options", "case"),
    [
        ({"allow": ("optune", "Elmhurst Hospital")}, "Optune offered at ELMHURST HOSPITAL."),
        ({"allow": ("Mayo",)}, "Dr. {Ann Mayo} called."),
        ({"allow": ("Ann Lee",), "known": [("NAME", "Ann Lee")]}, "{Ann Lee} slept."),
        ({"deny": ("blue wing", "东院")}, "In the {Blue\nWing}, {東院}; blue wings."),
        ({"allow": ("annex",), "deny": ("annex",)}, "the {annex}"),
        ({"strip_age_sex": True}, "A {45}-year-old {woman}, ill for 3 years."),
        ({"strip_age_sex": True}, "患者，{女}，{45}岁，其女儿陪同。"),
    ],
)
def test_site_options(reader, options, case):
    assert reader.marked(case, **options) == case


def test_stripped_ages_get_a_mask_at_any_age(reader):
    assert reader.published("45 yo male, mother aged 93", strip_age_sex=True) == "[AGE] yo [SEX], mother aged [AGE]"


@pytest.mark.parametrize(
    ("part", "label", "case"),
    [
        ("Cricket today", "NAME", "We asked after {Cricket} today."),
        ("Foley", "NAME", "Foley draining well."),
        ("Todd", "NAME", "Then Todd's paresis."),
        ("glucose 184", "LOCATION", "glucose 184"),
        ("火宫殿", "LOCATION", "在{火宫殿}聚餐。"),
        ("当地医院", "ORGANIZATION", "在当地医院输液。"),
        ("齐", "NAME", "心律齐。"),
    ],
)
def test_the_tagger_is_heeded_unless_the_words_are_clinical(reader, part, label, case):
    tagged = reader.tags(case.replace("{", "").replace("}", ""), part, label)
    assert reader.marked(case, tagged=tagged) == case
