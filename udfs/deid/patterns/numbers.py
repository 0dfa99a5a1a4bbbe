"""Codes, telephone numbers, addresses on the internet and ages, in lower-case text."""

from . import Pattern

# What makes the number before it a measurement.
UNIT = Pattern(r"""
    \ ?(?: [%°℃] | [x×*]\ ?10 | /\ ?(?:[mdµμu]?l|mm|cu|h|min|d|kg|hpf|lpf)
      | (?: [mµμunpk]?g | mcg | gm | [mdµμuf]?l | cc | [mcµμn]m | mmhg | cmh | [mµμunp]?mol | meq | mosm | [mk]?i?u | units?
          | copies | cells | cfu | k?cal | calories | [km]?hz | [mµμu]v | ms | msec | c?gy | mgy | [mk]?bq | mci | bpm | rpm
          | lbs? | pounds | grams? | milligrams? | ft | feet | miles | km | steps | times | dollars | patients | cases | ppm
          | tabs? | tablets? | pills? | caps? | inch(?:es)? | tsp | cups? | packs? | ppd | days | weeks | months | years
          | hours | minutes | mins | seconds | degrees | kda? | bp(?!\W*\d) ) (?![a-z/]*[a-z]\b(?<!/l)(?<!/d)(?<!/h)|[a-z])
      | [mµμunp]?(?:g|l|mol|iu|u)/ | 毫 | 微[克升摩] | 单位 | 国际单位 | 拷贝 | 公[斤里分] | 厘米 | 千[克卡] | 余?[万元] | [个次片粒枚级分度克倍秒天] )
""")

_FILLER = r"""
    (?: [\ \t.:#=(\[-] | (?:no|nos|num|number|nr|id|code|is|was|of|at|on|in|ending)(?![a-z]) | 号码? | 编号 | [为是] ){0,8}
    (?:(?<=:)\r?\n)?
"""
_PART = r"[a-z0-9]{1,40}(?:[-_/.][a-z0-9]{1,40}){0,7}"
LABELLED_CODE = Pattern(rf"""
    {_FILLER}
    (?P<code> (?:[a-z]{{1,4}}\ (?=\d{{3}}))? {_PART} (?:(?<=\d\d)\ \d{{2,6}}(?![\d:/]|[.-]\d|\ ?(?:yo|y/o|[mf]\b|岁))){{0,4}} (?:\([\da]\))? )
""")
ACCOUNT_NAME = Pattern(rf"{_FILLER} (?P<code> [a-z][\w.-]{{3,30}}(?a:\b) )".replace(r"\w", "a-z0-9_"))
LABELLED_PHONE = Pattern(rf"""
    {_FILLER} (?P<code> [+(]{{0,2}} \d{{1,15}} (?: (?:[-.\ ]|\)\ ?|\ ?\() \d{{1,8}}(?![\d:/]) ){{0,5}} )
""")

PHONE = Pattern(r"""
    (?: (?<=\+) \d{1,3} (?:[-.\ ]?\(\d{1,4}\))? (?:[-.\ ]?\d){6,13}
      | (?:(?:00)?1[-.\ ]{1,2})? \(? \d{3} (?:\)[-\ ]?|[-./\ ]) \d{3} [-.\ ] \d{4}
      | (?:(?:00)?86[-\ ]?)? 1[3-9]\d [-.\ ]? (?:\d{4}|[*x]{4}) [-.\ ]? \d{4}
      | 0\d{1,4} (?:\)\ ?|[-\ ]) \d{3,8} (?:[-\ ]\d{2,6}){0,2} (?<=[-\d\ )]{9})
      | 0\d (?:[.\ ]\d\d){4}
      | (?<=\() \d{2,4} \)\ ? \d{3,4} [-\ ]? \d{3,4}
      | [2-9]\d\d - (?!\d\d[05]0) \d{4} (?!-)
      | (?!19|2[0-4]|\d\d00)[2-9]\d{3} [-\ ] (?!\d\d[05]0)\d{4} (?![-\ ]\d)
    ) (?!\d) (?: ,?\ ?(?:x|ext\.?|extension|转)\ ?\d{1,6} )?
""")
# Social security, health and card numbers.
GROUPED_ID = Pattern(
    r"(?: \d{3}[\ .]\d\d[\ .]\d{4} | \d{4}(?:\ \d{4}){2,3}(?:\ \d{1,3}\b)? | \d{6}\ \d{8}\ \d{3}[\dx] | \d{3,6}\*{4,12}\d{2,4}x? )(?!\d)"
)
CLOCK_TIMES = Pattern(
    r"(?: (?:[01]\d|2[0-4])(?:[0-5][05]) (?:[-\ ]|\Z) ){2,} | (?:[01]\d|2[0-3])[0-5]\d-(?:[01]\d|2[0-3])[0-5]\d"
)
CODE = Pattern(r"[a-z0-9]{1,80} (?:[-_][a-z0-9]{1,40}){0,8} (?:\([\da]\))?")
# Variants, ranges, doses, sizes and diagnosis codes have many digits too.
NOT_A_CODE = Pattern(r"""
    g\d+p\d+\w* | [a-z]*t[\dx][a-d]?n[\dx][a-d]?m[\dx]\w* | rs\d+ | [nx][mpcgr]_\d+ | \d+(?:_\d+)?(?:del|dup|ins)[a-z]* \d* | [a-z]{1,3}\d{1,4}(?:[a-z]{1,3}|fs[a-z]*\d*)
  | \d{1,3}(?:-\d{1,3})?[a-z]* | \d{1,5}0-\d{1,6}0[a-z]* | \d{1,4}-\d{1,4}[a-z]* | \d{1,2}(?:-\d{1,2})+[a-z]* | \d{1,4}(?:x\d{1,4})+[a-z]*
  | \d+(?:-[a-z]+)+ | [a-z]+-?(?:19|20)\d\d | \d*x\d{3} | (?:[a-z]{1,5}\d{1,3}[a-z]?-?){2,} | (?:ca|cyfra|cd|icd|cpt|peg)-?[-\d]+
""")
CODING_SYSTEM = Pattern(
    r"(?: (?:\b[cgmp]|\d)\. | (?:icd|cpt|loinc|snomed|omim|mim|pmid|hp|ndc|rxnorm)[-\ :\#a-z]{0,8} | [$¥£€<>≤≥×*^] \ ? | 1\ ?[:/]\ ? )\Z"
)
COUNTED = Pattern(r"""
    (?: platelets? | plts? | wbc | rbc | count | load | rna | dna | ck | cpk | bnp | hcg | dimer | ferritin | lipase | amylase | afp | ldh
      | level | titer | titre | anc | heparin | 计数 | 细胞 | 血小板 | 载量 | 定量 | 酶 | 蛋白 | 体 ) [a-z\ :=]{0,12}\Z
""")

EMAIL_USER = Pattern(r"(?<![a-z0-9._%+'-]) [a-z0-9\u00df-\u00ff._%+'-]{1,64} \Z")
EMAIL_HOST = Pattern(r"@ [a-z0-9-]{1,63} (?:\.[a-z0-9-]{1,63}){0,6} \.[a-z]{2,24}")
HANDLE = Pattern(r"(?<![a-z0-9]) @ (?=[a-z][a-z.]{0,20}[_\d]) [a-z0-9_.]{3,30}[a-z0-9]")
LINK_MARK = Pattern(r"\.(?:(?<=www\.)|(?:com|org|net|edu|gov|io|cn|uk|info|biz|health)(?![a-z0-9]))")
LINK = Pattern(r"[-a-z0-9._~:/?\#@!$&*+=%]{0,2000} [a-z0-9/=]")
IPV4 = Pattern(
    r"(?![1-9]\.\d\d?\.\d\d?\.\d\d?(?!\d))(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3} (?:25[0-5]|2[0-4]\d|1?\d?\d) (?!\.?\d)"
)
# IPv6 and hardware addresses.
HEX_ADDRESS = Pattern(
    r"(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4} | [0-9a-f]{4}:(?:[0-9a-f]{1,4}:){0,5}(?::[0-9a-f]{1,4}){1,6}"
)
BRITISH_POSTCODE = Pattern(
    r"(?<![A-Za-z0-9]) (?: [A-Z]{1,2}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{2} | [A-Z]\d[A-Z]\ \d[A-Z]\d ) (?![A-Za-z0-9])"
)

SPOKEN_DIGITS = Pattern("[零〇幺一二三四五六七八九] (?:[-\\ ]?[零〇幺一二三四五六七八九]){6,}")
PLATE = Pattern(
    "[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼] [A-Z] [·•.\\ -]? (?=[A-Z]{0,3}\\d) [A-Z0-9]{5,6} (?![A-Za-z0-9])"
)
BED = Pattern(r"(?P<code> (?:[加+]|[a-z0-9]{1,3}-?)? \d{1,4}[a-z]? ) \ ?号? \Z")
DOCUMENT_NUMBER = Pattern(r"(?:[^\W\d号]{1,3}字)? [〔\[(【] (?:19|20)\d\d [〕\])】] 第? \d{1,8} 号")

AGE_AFTER = Pattern(r"""
    (?:\.\d)? (?: \ ?[周虚多余]?岁 | \ ?高龄 | [-\ ]{0,2}(?:years?|yrs?|y)[-\ .]{0,2}(?:old|of\ age|young) | [-\ ]?y[./]?o(?:[mf]|\b) | \ ?y(?:rs?)?\b
      | th\ birthday | [-\ ]?(?:years?\ )?(?:male|female|man|woman|gentleman|lady)\b )
""")
SEX_LETTER_AFTER = Pattern(r"[\ /]?[mf](?![a-z0-9/])")
AGE_BEFORE = Pattern(
    r"(?: \b(?:aged?|turned|turns|turning|age\ of|(?:who|he|she)\ will\ be) | 年龄 | 享年 | 终年 | 年近 | 年过 | 现年 | (?<![a-z0-9])[mf]\ ?/ | [男女]性?[,\ /]? ) [\ :=]{0,3}\Z"
)
GREAT_AGE_BEFORE = Pattern(r"""
    (?: \b(?:mother|father|mom|dad|wife|husband|sister|brother|aunt|uncle|grand[a-z]+|she|he|who|patient|pt|i)
        (?: ,\ (?:now\ )? | \ \( | (?:\ is|\ was|\ am|'s|'m)\ (?:now\ |almost\ |nearly\ )? )
      | \b(?:died|deceased|passed\ away|passed|lived)\ (?:[a-z]{1,15}\ ){0,4}(?:at|to|until)\  | \bin\ (?:his|her|their)\ (?:early\ |mid[-\ ]|late\ )? )\Z
""")
TEMPERATURE_BEFORE = Pattern(r"(?:\b(?:t|temp|temperature|tmax|tm|fevers?|febrile|to|of|was|is|at)|[-°])[\ :=]{0,2}\Z")
GREAT_AGE_IN_WORDS = Pattern(r"""
    (?P<age> ninety(?:[-\ ](?:one|two|three|four|five|six|seven|eight|nine))? | hundred(?:[-\ ](?:and[-\ ])?(?!year)[a-z]{3,8})? )
""")
CHINESE_AGE = Pattern("(?P<age> [一二两三四五六七八九十百零]{1,5} ) [多余周虚]? \\Z")
CHINESE_SEX = Pattern("[男女] (?:性|(?<![^\\W者儿年别岁].)(?![^\\W\\d]))")
