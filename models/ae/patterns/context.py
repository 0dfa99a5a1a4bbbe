"""Wording that says whether a finding holds, of whom, and in which illness."""

import re

from ...reading.cue import Cue, Kinds

# A long line that runs on in lower case was wrapped by the editor.
WRAP = re.compile(r"\n(?<=[^\n]{55}\n)(?=[a-z])")
SENTENCE_END = re.compile(
    r"[。!;\n\0?.](?:(?<![.?])|(?=\s|$|[一-鿿])(?<!\bvs\.)(?<!\be\.g\.)(?<!approx\.)(?<!\b[a-z]\.))"
)
CLAUSE_END = re.compile(r"[, ](?:(?<=,)(?!(?<=\d,)\d{3})|(?<=[一-鿿] )(?=[一-鿿]))")

_KIN_ZH = (
    "父母|[父母]亲|其[父母兄弟姐妹子女妻夫]|爸爸|妈妈|哥哥|姐姐|弟弟|妹妹|爷爷|奶奶|叔叔|舅舅|姑[姑妈]|姨妈"
    "|[表堂胞][哥姐弟妹兄]|祖[父母]|外[公婆]|姥[姥爷]"
    "|儿子|女儿|孙[子女]|外孙女?|丈夫|妻子|老伴|爱人|配偶|家里?人|家[中里族]|邻居|同[事学伴桌村楼屋住行班]"
    "|[室舍工朋病]友|学员|家[属长]|[名个位](?:幼儿|儿童|孩子|学生|村民)|[多数几有两三][人名]"
)
_KIN_EN = (
    r"(?:grand)?(?:mother|father|son|daughter|child(?:ren)?|parents?)|mum|mom|dad|brothers?|sisters?|siblings?|twin"
    r"|aunt|uncle|cousin"
    r"|niece|nephew|wife|husband|partner|(?:boy|girl)?friends?|(?:room|flat|house|class|work|team)-?mates?|colleagues?"
    r"|co-?workers?"
    r"|neighbou?rs?|relatives?|contacts?|others|(?:another|other|fellow|several) \w+|family members?|toddler|baby"
)
# Whatever makes a finding somebody else's, an earlier illness's or a mere prospect, and the words that end that.
FRAME = Kinds(
    {
        "other": (
            f"(?:{_KIN_ZH})(?:(?![其他她]|患[者儿]|发[现觉]|因?担心|[诉述说称见看送陪带叫喊劝扶觉问测量摸]|察觉|注意"
            f"|反映|否认)[^,。;]){{0,10}}?"
            "(?:患(?![者儿])|得[了过]|有(?!时|外遇)|因(?!其|[他她]|患)|也|曾|死于|确诊|感冒|发高?[烧热]"
            "|(?=焦虑|紧张|害怕|恐惧|着急))",
            rf"(?<!by )(?<!by h(?:is|er) )(?<!to h(?:is|er) )(?<!at h(?:is|er) )(?<!old )(?:{_KIN_EN})"
            r"(?:,| who| also| both| recently| \w+ly"
            r"| (?:of|at|in|from) (?:his|her|the) \w+| at \w+)* (?:had|has|have|was|were|is|are|died|suffer\w*"
            r"|developed|gets|came down|takes)"
            r"(?! (?:\w+ )?(?:not(?:ic)?ed|noticing|found|seen|heard|called|brought|witnessed|observed|reported"
            r"|described|recorded|filmed|counted"
            r"|worried|concerned|alarmed|frightened|unable|able|struck|told|woken|sure|him|her|difficulty|trouble|to"
            r"|not|never|\w+ing)\b)",
        ),
        "past": (
            r"既往|曾经?[因患有]|[幼儿]时|小时候|幼年|童年|自幼|年轻时|多年来|去年|前年"
            r"|(?:[\d一二两三四五六七八九十数多几][余多]?年[余多]?前|\d岁时)"
            r"(?![^,。;曾]{0,10}(?:开始|起|逐渐|渐|诱因|事))",
            r"as an? (?:child|baby|infant|toddler|teenager|student)|in (?:childhood|infancy"
            r"|(?:his|her) (?:teens|youth|twenties))"
            r"|years? (?:ago|earlier|before|previously)(?!,? (?:\w+ ){1,2}(?:began|started))|last year"
            r"|in the past(?! (?:\w+ )?(?:hour|day|week|month|fortnight))"
            r"|long-?standing|lifelong|childhood|used to|(?:his|her) usual|for (?:many )?(?:years|decades)|has always"
            r"|at (?:the )?age(?: of)? \w+",
        ),
        "habit": ("平[素时日]|素有|一向|向来|以[前往]|从前|原[本来先]|病前", r"usually|normally|formerly|ordinarily"),
        "prospect": (
            "担心[其他她]?会|如果|假如|一旦|若(?!干)|如(?=有|出现|再)|警惕|谨防|以防|以免|预防|防止|告知|嘱|有无"
            "|为?(?:排除|除外|排查|明确|了解|评估)(?<![不能]排除)(?<![不能]除外)(?<!无明确)",
            r"(?<!as )(?<!even )if(?! any)|whether|unless|in case|should (?:he|she|they)|risk of|warned|advised"
            r"|to (?:\w+ly )?(?:prevent|exclude|rule out|capture|clarify|characteri[sz]e)|r/o"
            r"|(?:to )?(?:watch|look|monitor|return|assess|evaluat|check|screen)\w* (?:out )?for|prophyla\w+",
        ),
    }
)
FRAME_ENDS = {
    "other": Cue(
        "患[者儿]|病人|本人|自己|[他她](?!的|们)|,[^,]{0,6}(?:[天日周月时]前|[昨今前][日天晚晨夜]|近|随后|此后|开始"
        "|出现)",
        r"s?he|him|(?:the )?patient|(?:him|her)self|present\w+|but",
    ),
    "past": Cue(
        "[今昨本此这][日晨天早晚夜次回]|现(?<![发出表])|目前|如今|近|突[发然]|再[次发]|[天日周月时][余多]?前|入院"
        "|病[后来]|起病|却|但|变得|一直未愈|至今",
        r"but|now|today|yesterday|tonight|this|present\w*|sudden\w*|new|recent\w*|brought|admitted"
        r"|(?:days?|weeks?|months?) (?:ago|of)"
        r"|since|until|bec[ao]me|over the|for (?:the (?:last|past) )?\w+ (?:days|weeks)|unlike|different|worse",
    ),
    "habit": Cue("但|却|[现近]|的", r"but|now|has|have|began|started|became", symbols=","),
    "prospect": Cue("示|见|发现|但|却|已|遂", r"but|show\w+|reveal\w+|demonstrat\w+|found|confirm\w+"),
}
# A relative inside a delusion or a report is no subject: 怀疑丈夫有..., "believes her husband is...".
REPORTED = Cue(
    "怀疑|认为|认定|坚信|说|称|觉得|骂|打", r"believ\w+|convinced|insist\w+|think\w*|thought|claim\w+|accus\w+|that"
)
PAST_AFTER = Cue(
    r"(?:病?史|[已达有约]?[\d二两三四五六七八九十数多几]+[余多]?年)",
    symbols=r"(?: (?!and |but |with |since |unlike |after )[\w'-]+){0,6}? "
    r"(?:years (?:ago|earlier|before|previously)|as a (?:child|baby|teenager|toddler)"
    r"|(?:in|since) (?:childhood|infancy|adolescence|h(?:is|er) (?:teens|youth))|for (?:\w+ )?(?:years|decades)"
    r"|last year|in (?:19|20)\d\d)\b",
)

DENIAL = Cue(
    "无(?![力法效故端缘聊论意目规]|反应|应答|(?:明[显确]|任何)?(?:诱因|原因|好转|缓解|改善|起色))|否认|不伴|并非"
    "|不是(?!很)|不曾|谈不上"
    "|[未没](?=有?(?:再|曾|明显)?(?:见|发[现生作热烧过]|出现|诉|述|伴|闻|引出|记录|监测|捕捉|检|查[见到]|找到|显示"
    "|提示|观察|看[到见]|听|觉|喊|说过|抽|烧|过))"
    "(?![^,。]{0,5}(?:好转|缓解|改善))|没有(?!原因|理由|力|精神|反应|好转|缓解|征兆|办法)",
    r"no(?! (?:longer|better|warning|reason|apparent|relief|improvement|response|sooner|one else|idea))"
    r"|nobody(?! else)|never|neither|nor|at no (?:point|time)|den(?:y|ies|ied)"
    r"|without(?! (?:warning|reason|cause|relief|improvement|contrast|gadolinium))|negative for|free (?:of|from)"
    r"|absence of|nothing (?:to|that|like|resembl\w+|suggest\w+)"
    r"|(?:not|\w+n't)(?= (?:yet |ever |once )?(?:los[et]|been|had|have|seen?|notic\w+|witness\w*|report\w*|complain\w*"
    r"|observ\w+|appear\w*|seem\w*|felt|feel|show\w*"
    r"|reveal\w*|captur\w+|record\w*|detect\w*|demonstrat\w+|describ\w+|experienc\w+|develop\w*|become|an?|any)\b)"
    r"|rather than",
)
DENIED_BEFORE = Cue("[不未没]$", symbols=r"(?:not|n't) $")
DENIAL_ENDS = Cue(
    "但|却|(?<![不未])伴|仅|只|而|就|便|突然|[下后]出现|开始",
    r"but|and|yet|however|although|though|except|apart from|other than|only|just|while|whereas|then|until|when|because"
    r"|since|after|before|despite"
    r"|who|which|(?<!that )(?<!has )(?<!did )(?<!was )(?<!is )(?<!does )(?<!had )s?he|with|show(?:s|ed)(?! any)"
    r"|there (?:is|was|are|were)(?! (?:any|no))",
    symbols=":",
)
# Only English carries a denial over commas, and only to the end of a list: "no fits, jerks or blank spells".
LIST_GOES_ON = Cue(symbols=r"(?:[\w' /-]{0,45},){0,8}[\w' /-]{0,45}?\b(?:or|nor)\b")
DENIED_AFTER = Cue(
    r"(?:等|症状|表现|发作|检测|检查|结果)?[均为呈]?[ :]*(?:阴性|\( ?- ?\)"
    r"|未见(?![^,。;]{0,4}(?:好转|缓解|改善|减|变化))|未引出|未检出|不明显|[无否](?![一-鿿]))",
    symbols=r"(?:(?:,? (?:and |or )?[a-z]+){1,5}?(?= (?:are|were) (?:all |both )?(?:denied|absent)))?[ :?]*"
    r"(?:(?:is|are|was|were|has|have) )?(?:all |both )?(?:\( ?- ?\)"
    r"|(?:absent|negative|denied|(?:not|never) (?:been )?(?:seen|present|noted|reported"
    r"|observed|witnessed|detected|identified|found|recorded|captured|a feature)"
    r"|(?:none|no|nil)(?= *(?:[,.;\n]|$)))\b)",
)

# The text pass's cues, where this model reads them otherwise. A fever that has settled was still part of the illness.
SETTLED = re.compile(
    "resol|subsid|disappear|ceas|abat|gone|went away|vanish|clear(?:ed)|reliev|recover|no longer|no more|消失|退|止"
    "|缓解|愈|好了|未再|不再"
)
RECENT_HISTORY = Cue(
    english=r"(?:present\w+|admitted|came|brought|referred) (?:\w+ ){0,4}(?:with|after|for) (?:an? )?history of"
)
WITNESS = Cue(
    "[其他她]|患[者儿]|发[现觉]|[诉述说称见叫喊]|怀疑|认定|[打骂咬]",
    r"s?he|him|patient|found|not(?:ic)?ed|s(?:aw|een)|could not|couldn't|unable|accus\w+|convinced|believ\w+",
)
# Chinese records grade 意识模糊 among the levels of consciousness, where English "confused" says nothing of arousal.
CLOUDED = Cue("意识|神[志智]")

BRIEF = Cue(
    r"[\d一二两三四五六十半数几][余多来]?(?:秒|分钟)|自行?(?:缓解|停止|止)|发作时|倒地|摔倒|尿失禁|尿了?裤",
    r"(?:for|last\w*|after|within|of) (?:[\w-]+ ){0,4}(?:seconds?|minutes?)|collaps\w+|fell to the"
    r"|wet (?:himself|herself|the bed)|incontinen\w+|no memory of",
)
LASTING = Cue(
    "持续(?:昏|不|意识)|一直|至今|始终|不停|整[天日]|间[期歇]|逐渐|越来越|此后",
    r"since|remain\w*|still|persist\w*|constant\w*|continu\w+|between|increasingly|progressive\w*|all day",
)
AFTER_SEIZURE = Cue(
    "(?:发作|抽搐|抽完|抽|醒|事|止)后|(?:镇静|安定|地西泮|咪达唑仑)[^,。]{0,3}后",
    r"post-?ictal\w*|afterwards?|after (?:the|each|a|his|her) (?:\w+ )?"
    r"(?:fit|seizure|convulsion|episode|attack|sedation|lorazepam|midazolam|diazepam)",
)
# Words that look like a symptom: a shiver, a knee jerk, a sore 手指头, no memory of a seizure.
_OF_ONE_EVENT = Cue(
    "事后|醒[后来]|发作(?:经过|过程|时|后)|当时|具体|药名",
    r"(?:the|this|these|that) (?:events?|episodes?|attacks?|spells?|fit|seizures?|fall|name of|exact|dose|details)"
    r"|afterwards?|of (?:it|this)",
)
LOOKALIKES = {
    "memory impairment": _OF_ONE_EVENT,
    "short-term memory impairment": _OF_ONE_EVENT,
    "seizure": Cue(english=r"sh(?:ook|aking) (?:\w+ ){1,4}(?:rigors?|chills?|cold)"),
    "myoclonus": Cue(english=r"(?:knee|ankle|patellar|jaw|biceps|triceps|tendon) jerks?"),
    "somnolence": Cue(english=r"(?:trouble|difficulty) falling"),
    "tremor": Cue(
        "寒|冷", r"chills?|rigors?|shiver\w*|cold|fear|vigorous|shaking (?:him|her|to)|(?:to|despite) shaking"
    ),
    "fever": Cue("[气室水]温", r"weather|(?:air|room|outdoor) temperature"),
    "headache": Cue("[肩舌骨乳鼻指趾]头(?![^,。]*头)"),
}

YESTERDAY = Cue("[昨今前][日天晚晨夜]", r"yesterday|last night|overnight|this (?:morning|afternoon|evening)|today")
LAST_WEEK = Cue("上周|本周|近日", r"(?:last|this|past) week(?:end)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day")
NOT_ONSET = Cue(
    symbols=r"(?:孕|妊娠|停经|产后|每|睡|持续|aged? |every |sleep\w* |slept |times (?:an? )?|(?:once|twice) )$"
)
NOT_ONSET_AFTER = Cue(symbols=r"'? ?(?:of age|pregnan|gestation|of gestation|post-?partum|龄|大|[\d一两数几]+次)")

# HPO files some test results under symptoms. They would give the label away, or count a test twice.
NO_SYMPTOM = re.compile(
    r"antibod|positiv|immun|\big[gam]\b|oligoclonal|csf|cerebrospinal|pleocytosis|\beeg\b|\bmri\b|culture|infect"
    r"|vir(?:us|al|emia)"
    r"|bacter|fung|herpe|tubercul|encephal|mening(?!eal signs)|neoplas|teratoma",
    re.IGNORECASE,
)
