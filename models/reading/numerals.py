"""Numbers and durations."""

from .cue import Cue

NUMBER = r"(?<![\d.])\d{1,4}(?:\.\d{1,3})?(?!\d)"
TO = r" ?(?:-{1,2}|~|至|到|to|or|and) ?"

_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_UNITS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
_WHOLE = f"{_UNITS}|{_TENS}"
WORD_VALUES = {
    **{word: n for n, word in enumerate("一二三四五六七八九", 1)},
    **{word: n for n, word in enumerate(_UNITS.split("|"), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split("|"), 2)},
    **{"两": 2, "半": 0.5, "数": 3, "几": 3, "a": 1, "an": 1, "half an": 0.5, "few": 3, "several": 3, "couple of": 2},
}
UNIT_HOURS = {
    **{"分": 1 / 60, "小": 1, "钟": 1, "天": 24, "日": 24, "周": 168, "星": 168, "礼": 168, "月": 720, "年": 8760},
    **{
        "mi": 1 / 60,
        "h": 1,
        "ho": 1,
        "hr": 1,
        "d": 24,
        "da": 24,
        "we": 168,
        "wk": 168,
        "mo": 720,
        "ye": 8760,
        "yr": 8760,
    },
}
_WORDS_EN = "|".join(word for word in WORD_VALUES if word.isascii())
NUMBER_IN_WORDS = rf"\b(?:(?:{_TENS})[ -])?(?:{_WHOLE})\b"
DURATION = Cue(
    symbols=rf"(?P<count>{NUMBER}|[一二两三四五六七八九十半数几]{{1,3}}|\b(?:{_WORDS_EN})\b)[ +余多个-]{{0,2}}"
    r"(?P<half>半)?"
    r"(?P<unit>分钟|小时|钟头|天|日(?!\d)|周|星期|礼拜|月(?!\d)|年(?!\d)"
    r"|(?:min(?:ute)?s?|hours?|hrs?|h|days?|d|weeks?|wks?|months?|years?|yrs?)\b(?![ -]old))"
)
