import pytest
from nightrounds.expectations.leaks import Watch
from nightrounds.udfs.text.spans import Known


@pytest.mark.parametrize(
    ("label", "value", "text"),
    [
        ("NAME", "Ann Lee", "seen with ANN  LEE today"),
        ("NAME", "Ann Lee", "Lee, Ann"),
        ("NAME", "LEE, ANN", "患者Ann Lee头痛"),
        ("NAME", "Alva958 Dickinson688", "Mr. Alva958 Dickinson688"),
        ("NAME", "May", "Mrs. May came in"),
        ("NAME", "王建国", "今日王建国诉头痛"),
        ("NAME", "张伟", "张伟因头痛入院"),
        ("NAME", "张力", "姓名：张力 性别：男"),
        ("NAME", "张力", "患者张力，男，50岁"),
        ("PHONE", "13800138000", "电话１３８ ００１３ ８０００。"),
        ("PHONE", "(202) 555-0143", "call 202.555.0143"),
        ("ID", "A12-3456", "mrn a123456"),
        ("ID", "123456", "MRN123456."),
        ("LOCATION", "12 Elm Street", "lives at 12 elm street"),
    ],
)
def test_a_hit(label, value, text):
    assert Watch([Known(label, value)]).hits(text)


@pytest.mark.parametrize(
    ("label", "value", "text"),
    [
        ("NAME", "May", "May have had a seizure in May."),
        ("NAME", "May Chen", "She may need a scan, says Dr. Chen."),
        ("NAME", "Parkinson", "Parkinson's disease"),
        ("NAME", "张力", "四肢肌张力正常，切口张力高。患者张力性气胸。"),
        ("NAME", "高峰", "体温高峰在下午"),
        ("NAME", "Ann Lee", "Joann Leeds"),
        ("ID", "12345", "12345"),
        ("ID", "100000", "viral load 1000000, then 100000.5"),
        ("DATE", "1960-01-02", "1960-01-02"),
    ],
)
def test_no_false_alarm(label, value, text):
    assert not Watch([Known(label, value)]).hits(text)
