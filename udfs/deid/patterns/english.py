"""English names and addresses."""

from . import Pattern

# In lower case: an unlisted word that is built like a medical term, a drug or an inflected English word.
TECHNICAL = Pattern(r"""
    (?: itis|osis|iasis|emia|aemia|uria|algia|pathy|plasty|ectomy|[os]tomy|scopy|scope|graphy|gram|logy|penia|plegia|paresis|trophy|plasia
      | cyte|genic|lysis|oma(?<=.{7})|tion|sion|ment|ness|ity|ive|ous|ical|ally|ized?|ated|ting|able|ular|eal|oid|ase|ic(?<![cvkl]ic)
      | mab|nib|pril|sartan|olol|statin|azole|mycin|cillin|oxacin|vir|[dptxz]ine|[dm]ide|[lnt]ate|pam|[sd]one|xel|[aeio]x(?<=.{6})
      | coccus|cocci|bacter|bacillus|myces|monas|virus|ium|flex|lock|lok|seal|cath|foam|derm|gel|tec|tek|pak|max|plus|vac ) s? \Z
  | \A(?: hyper|hypo|intra|inter|extra|peri|post|pre(?=.{6})|anti|non|micro|macro|neuro|cardi(?=.{4})|gastro|hepat|nephr|osteo|arthr|hemo|haem|hemat
      | endo|electro|immuno|cyto|myo|angio|broncho|thromb|lymph|poly|pseudo|supra|infra|sub(?=.{7})|trans|ultra|bio|multi|chemo|radio|retro )
""")
DOSE = Pattern(
    r"[®™] | ,?\ \d[\d.,/-]{0,8}\ ?(?:mg|mcg|g|ml|units?|%|meq|iu|mm|cm|french|fr)\b | \ (?:p\.?o|b\.?i\.?d|t\.?i\.?d|q\.?d|p\.?r\.?n|iv|daily)\b"
)
GRADE = Pattern(r"[\ :]{1,2}(?:[0-9]{1,2}(?![\d/:])|[ivx]{1,4}\b|[a-e]\b(?!\.))")
# After a name at the head of a note or a list: its age and sex, or a record number.
DEMOGRAPHICS = Pattern(
    r"[,\ |(]{1,4}(?:\d{1,3}\ ?(?:y/?o|y\.o|[mf]\b|-?year)|(?:is\ )?an?\ \d{1,3}[-\ ]y|[mf][,/\ ]{1,2}\d|dob\b|mrn\b|aged?\ \d)"
)

# In text that keeps its case.
INITIALS = Pattern(r"(?:[A-Z]\.\ ?){1,3}[A-Z]\b\.? | [A-Z]{2,3}\b")
_WORD = r"(?:[^\W\d_a-z][^\W\d_]{0,24}\.?(?:['-][^\W\d_]{1,20})?)"
HOUSE = Pattern(
    rf"(?<![\w/.:-]) (?:\d{{1,6}}\ )? \d{{1,6}}[A-Za-z]?(?:[-/]\d{{1,4}})? ,?\  (?P<street>(?:(?:[^\W\d_]{{1,20}}(?:\.|'s)?|\d{{1,3}}(?:st|nd|rd|th|ST|ND|RD|TH))\ ){{1,4}}) \Z"
)
NUMBER_BEFORE = Pattern(r"(?<![\w/.:-]) (?:\d{1,6},?\ ){1,2} \Z")
STREET_NAME_AND_NUMBER = Pattern(
    rf"\.?(?:\ (?:d[aeiou]s?|del|della|la|le)\b){{0,2}} (?:\ {_WORD}){{1,4}} (?P<number>,?\ \d{{1,5}}\b)?"
)
FOREIGN_STREET = Pattern(
    r"(?:stra(?:ss|ß)e|str|weg|gasse|platz|allee|straat|laan|gatan|vägen|veien|vej|gade|katu|tie|utca|ova)\Z"
)
DWELLING_NUMBER = Pattern(r"\.?\ ?\#?\ ?[A-Za-z]?\d{1,6}[A-Za-z]?\b(?![.:/]\d)")
# One more piece of an address: a flat, a postcode, a house number or a word.
ADDRESS_PIECE = Pattern(rf"""
    (?P<gap>\.?,?\ {{0,2}}(?:\r?\n[,\ ]{{0,3}})?)
    (?: (?P<flat>(?i:apt|apartment|suite|ste|unit|flat|floor|fl|bldg|building|box|room|lot|\#)\.?\ ?\#?(?:[A-Za-z]?\d{{1,6}}[A-Za-z]?|[A-Z])\b | [NS][EW]\b)
      | (?P<postcode>\d{{5}}(?:-\d{{4}})?\b | \d{{3}}\ \d\d\b | \d{{4}}(?:-\d{{3}})?\b(?![-/:]) | [A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z]{{2}}\b)
      | (?P<word>[^\W\d_]{{2,25}}(?:-[^\W\d_]{{2,20}}){{0,3}})\b(?!\ ?:) )
""")
FIELD = Pattern(
    r"\ {0,3}:[\ \t]{0,12}(?P<value>(?:(?![\ ]{2}|\ [A-Za-z]{2,12}:|\.\ [A-Z][a-z]*\ [a-z])[^\n\0|;\t]){3,120})"
)
POSTCODE = Pattern(r"(?:\ code)?(?:\ is)?[\ :\#]{1,3}(?P<value>\d{3,6}(?:[-\ ]\d{2,4})?)\b")
