"""Wording that says whether a statement holds, of whom, and when."""

from ...reading.cue import Cue, Kinds

SENTENCE_END = Cue(
    symbols=r"[。!;\n\0]|\?(?=\s)|\.(?<!approx\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bca\.)(?<!\bmax\.)(?=\s|$)"
)
CLAUSE_END = Cue(
    r"(?<=[一-鿿)]) +(?=[一-鿿])|(?<=[a-z])(?<!ct) +(?=[一-鿿])|(?<=[一-鿿]) +(?=ct|gcs|bp)|[①-⑩]"
    r"|(?<=[一-鿿])\.(?=[一-鿿])",
    symbols=r",(?!(?<=\d,)\d)|\|| - ",
)

HEADER = Kinds(
    {
        "family": ("家族史(?=[:】\\] ])", r"(?:family (?:history|hx)|fhx?) ?(?=:)"),
        "past": (
            r"(?:既往病?史|过去史|个人史|手术史)(?=[:】\] \n])|既往(?=:)",
            r"(?:past (?:medical |surgical )?(?:history|hx)|(?:medical|surgical|social) history|p[ms]hx?|background)"
            r" ?(?=[:\n])",
        ),
        "history": (
            "主 *诉|现病史|病例特点|入院情况",
            r"(?:cc|chief complaint|hpi|hpc|history of (?:the )?present\w* \w+|history|indication"
            r"|presenting complaint) ?(?=[:\n])",
        ),
        "drugs": (
            "(?:用药史|目前用药|服药史)(?=[:】])",
            r"(?:meds?|medications?|drug history|dhx?) ?(?=[:\n])",
        ),
        "exam": (
            "查体(?!不|欠|合作|配合|发现)|体格检查|专科(?:情况|检查)|(?:体检|查)(?=[:】])|生命体征(?=[:】])",
            r"(?:exam(?:ination)?|pe|neuro(?:logic(?:al)?)?|vitals?(?: signs)?|vs) ?(?=[:\n])|on exam(?:ination)?|o/e",
        ),
        "results": (
            "辅助检查|辅检|(?:影像|检验|化验|实验室检查|所见|影像表现)(?=[:】])",
            r"(?:imaging|labs?|investigations|findings|results) ?(?=[:\n])",
        ),
        "conclusion": (
            "(?:诊断|印象|结论|意见)(?=[:】])",
            r"(?:impression|imp|conclusion|diagnosis|dx|assessment) ?(?=[:\n])",
        ),
        "plan": (
            "(?:计划|处理|处置|医嘱|建议)(?=[:】])",
            r"(?:plan|a/p|recommendations?|recs|orders) ?(?=[:\n])",
        ),
        "differential": ("鉴别诊断", r"(?:differential(?: diagnos[ei]s)?|ddx) ?(?=:)"),
    }
)
# A history without an end marker must not swallow the examination that follows it.
PRESENT_ILLNESS = Cue(
    "神志|神清|头颅ct|颅脑ct|头部ct|ct示|此次|本次|今[日晨天]",
    r"gcs|e[1-4] ?v[1-5t]|on arrival|today|presents|head ct|ct (?:head|brain|show\w+)|bp:? \d+/\d+,? (?:hr|p)"
    r"|ct(?=:)",
)

NEGATION = Cue(
    "无(?!力|法|效|意识|反应|名|菌|创|明显诱因|诱因)|未(?!予|能|控制|治疗|规律|按时|完全|破裂|定|名)|否认"
    "|没有?(?=[吃服用见出破呕吐头脑昏意])"
    "|不伴|不存在|已排除|可排除|基本排除|排除了|不考虑|不支持|不符合|不像|不足以|不似|不[吃服](?!从)|并非",
    r"no(?! (?:significant |interval )*(?:change|increase|improvement|response|longer))|not(?! only| changed)|without"
    r"|w/o"
    r"|den(?:y|ies|ied)|negative for|neg for|free of|absence of|never|neither|nor|nil|nothing|excludes?|rules out"
    r"|ruled out"
    r"|(?<=n')t|rather than|too small to|low (?:suspicion|concern|likelihood|probability)|spar(?:es|ing)",
    symbols=r"(?:^|(?<=[,;:.] ))\(-\)(?= ?[a-z])",
)
NEGATION_ENDS = Cue(
    "但|(?<![不未])伴|(?<!未)可见|(?<!明显)(?<![未无])(?<!没有)出现|突发|仅|而|:|考虑",
    r"but|causing|producing|resulting|however|although|though|except|apart from|aside from|other than|yet|whereas|while"
    r"|which|now|then|there is"
    r"|with(?! (?:no|an?y))|contrast|(?<!not )(?<!n't )(?:show(?:s|ed)?|reveal\w+)|demonstrat(?:es|ing)|and (?:is|has"
    r"|was|a|an|the|takes|on)"
    r"|acute (?:left|right)",
    symbols=r":|\d ?[mc]m",
)
LIST_GOES_ON = Cue(english="or|nor")
AFFIRMER = Cue(
    english=r"present|is|are|was|has|on|takes?|taking|mild|moderate|severe|marked|early|small|large|trace|some|left"
    r"|right"
    r"|[lr]|once|twice|obstructive|positive|bilateral|pupils?",
    symbols=r"\d|\+",
)
NEGATED_AFTER = Cue(
    r"(?:征象?|等|药物?|(?:药物?)?(?:使用|服用)?史)?(?:均|为|呈)?[ :]*(?:阴性|未[服用使]|\( ?[-无否] ?\)"
    r"|未见(?![^,。;\n]{0,4}(?:变化|增|扩|改|吸收|缩|减|好转))|未引出|不明显|无(?![一-鿿])|否(?!认)|已排除"
    r"|已缓解|已解除|可能性[小不])|(?:征象|表现|迹象|形成)(?:不明显|未见|阴性)",
    symbols=r"(?: (?:signs?|responses?|extension|use|therapy))?[ :?]*(?:(?:is|are|was|were|has|have) )?(?:been )?"
    r"(?:\( ?- ?\)|(?:absent|negative|neg"
    r"|not (?:(?:yet )?developed|appreciated|apparent|noted|found|seen|present|identified|evident|demonstrated"
    r"|detected|visuali[sz]ed|suspected)|ruled out|excluded"
    r"|resolved|unlikely|denied"
    r"|none (?:seen|identified|evident|detected)|(?:none|no|nil)(?= *(?:[,.;\n]|$)))(?![a-z]))",
)
SUSPECTED = Cue(
    "不除外|不排除|[不未]能(?:完全)?[排除][除外]|待排|待除外|难以?除外",
    r"(?:can ?not|can't|could not|not) (?:be )?(?:entirely |completely )?(?:exclude|rule)d?",
)
WARNING = Cue(
    "(?<!电话)告知|交代|交待|告之|谈话|知情|随时|可能(?:会|出现|发生|导致|继发|引起|加重|进一步)"
    "|[可会易](?:导?致|引起|出现|发生|形成|继发)|届时|警惕|谨防|以防|以免|一旦|倘若|若(?!干)"
    "|如(?=果|有|出现|发生|病情|血肿|意识|出血|gcs|患者|复查|收缩压|血压)|必要时|指征[为(:]|并发症(?:包括|有|:)",
    r"(?<!unclear )(?<!unknown )(?<!sure )(?<!as )(?<!ask )if|criteria|(?:would |re-?)(?:consider|consult|operate)\w*"
    r"|unless|in case|in the event"
    r"|risks? (?:of|for|includ\w+|such)|counsell?ed|warned|consent\w*|watch\w* (?:\w+ )?for"
    r"|(?:monitor\w*|observ\w+|call|page|return|notify \w+|checks?) (?:\w+ )?for|(?:may|might|could|can) (?:\w+ly )?"
    r"(?:grow|enlarge|increase|become|happen|include|block|develop|cause|lead|progress|occur|result|need|require|worsen"
    r"|deteriorate|expand)|should (?:he|she|the|there)|precautions|threshold|for any|at risk",
)
WARNING_ENDS = Cue(
    "已经?|目前|现(?=[患为有呈])|[查测t显提]示",
    r"already|now|currently|show(?:s|ed)|has developed",
)
INTENT = Cue(
    "预防|会不会|是否会|担心会|防止|防治|避免|注意(?!力)|有(?=[^,。;]{0,20}(?:可能|风险|危险))|观察(?!期间|中|过程|\\d"
    "|室)|监测|排查|排除"
    "|除外|以?明确|了解|目标|控制[在于]|维持|鉴别",
    r"prevent\w*|avoid\w*|rule[ -]out|r/o|to exclude|(?:evaluat|assess|look|screen|check)\w* for|goal|target\w*|aim"
    r"|keep|maintain"
    r"|potential for|impending risk",
)
RISK_AFTER = Cue(
    r"[^,。;\n有存\d]{0,12}?(?:风险|危险|等可能)|[可会](?:导?致|引起)|(?:者|时)(?:需|应|立即|再|及时|行)",
    symbols=r" (?:risk|watch|precautions?|(?:or \w+ )?would)\b",
)

_RELATIVE_EN = (
    r"(?:grand)?(?:mother|father)|mum|mom|dad|brother|sister|sibling|parents?|aunt|uncle|cousin|son|daughter|wife"
    r"|husband|partner"
)
RELATIVE = Cue(
    r"(?:父母|[父母]亲|其[父母兄弟姐妹子女妻夫]|(?<![斯牛喝])[爸妈哥姐弟妹爷奶叔舅姑姨]{1,2}|兄长?|祖[父母]|外[公婆]"
    r"|儿子|女儿|丈夫|妻子|老伴|爱人|配偶|家族中?|邻居|同事)"
    r"(?![^,。]{0,6}(?:其|患者|老人|他|她|发现|诉|述|送|陪|见|称|说|叫|喊|呼|扶|带|提供|拨|察觉|签|要求|同意|拒绝))"
    r"(?=[^,。]{0,10}(?:因|患|有|曾|死|去世|病故|年前|岁时|出血|服|吃|瘤))",
    rf"family (?:history|hx)|fhx?|(?<!by )(?<!by his )(?<!by her )(?<!with his )(?<!with her )(?:{_RELATIVE_EN})"
    r"(?:'s (?:\w+ )?(?:stroke|bleed|ha?emorrhage|death)|,? (?:who |also |recently |once )?"
    r"(?:had|has|died|passed|suffered|takes|uses|is on|was on|is taking|with|underwent|required|needed|was in a coma"
    r"|was (?:treated|operated|diagnosed))"
    r"(?! (?:\w+ )?(?:not(?:ic)?ed|found|seen|called|brought|been|left|him|her|difficulty|trouble|to)\b))",
)
RELATIVE_AFTER = Cue("家族史", symbols=rf" in (?:his|her|the|a) (?:\w+ )?(?:{_RELATIVE_EN}|family)\b")
PATIENT = Cue(
    "本人|患者(?!的?[父母兄弟姐妹])|自己|病人",
    r"(?:him|her)self|(?:the )?patient(?!'s)|(?:but|and|so) s?he|presents?|presenting",
)

_YEARS_ZH = r"[\d一二两三四五六七八九十半数多][余多]?(?:年|个多?月|月)[余多]?前"
PAST = Cue(
    rf"曾(?:因|患|有|于|经|行)|{_YEARS_ZH}|去年|前年|幼时|(?:19|20)\d\d年(?!\d)",
    r"(?:(?:years?|yrs?|months?) (?:ago|earlier|previously)|last year|in (?:19|20)\d\d)(?=,? (?:s?he|the patient|an?"
    r"|ct)\b)",
)
# "既往" gives no date, so any sign of an examination ends it.
HISTORY = Cue("既往")
HISTORY_ENDS = Cue(
    "头颅|神志|神清|瞳孔|(?<![高低])血压:? ?\\d+/", r"ct|gcs|bp|inr|plt|show\w*|demonstrat\w+|reveal\w+|there is"
)
OLD = Cue(
    "陈旧|原有|慢性|平[时素]|基础",
    r"old(?<!year[ -]old)(?<!yr[ -]old)(?<!years old)|remote|chronic|baseline|usual(?:ly)?|normally|long-?standing"
    r"|(?:prior|previous|past(?<!the past))(?! to| \d| hours?| ct| scan| study| imaging| exam)|sequelae? of|pmhx?"
    r"|(?<!day )(?<!hour )(?<!week )(?:history|hx) of|h/o"
    r"|(?:s/p|status post)(?= (?:\w+ ){0,3}(?:ha?em|ich|bleed|clip|coil|shunt|aneurysm|avm))",
)
OLD_AFTER = Cue(
    r"[\"”]?(?:病?史|后遗|后软化|后改变|恢复期|\d+余?年|术后[\d一二两三四五六七八九十半数多]+余?[年个])",
    symbols=r"[^,.;\n]{0,40}?\b(?:(?:years?|yrs?|months?) (?:ago|earlier|previously)|last year"
    r"|in (?:(?:19|20)\d\d|\[date\])"
    r"|in childhood|as a child|at baseline)| ?\((?:19|20)\d\d\b",
)
PAST_ENDS = Cue(
    "今[日晨天早晚]?|此次|本次|这次|现(?<![发出表])|目前|突[发然]|新发|急性|再[次发]|小时前|天前|入院|来诊|来院|相比"
    "|对比|比较",
    r"present(?:s|ed|ing)?|p/w|now|today|tonight|this (?:morning|evening|afternoon|time)|sudden\w*|acute|new|fresh"
    r"|found|brought"
    r"|admitted|transferred|arriv\w+|develop\w+|comes?|came|who|and an?"
    r"|with(?= (?:an? )?(?:s?bp|blood pressure|gcs|inr|platelet))",
)

TIME = Kinds(
    {
        "earlier": (
            r"外院|当地|[县镇乡区]医院|卫生院|基层医院|院前|现场|120|救护车|急救(?:人员|医[生师]|车)|途中"
            r"|[发起]病(?:时|初|之初|当时)|病初|起初|初起|最初|开始时"
            r"|转[院出]前|此前|先前|之前|前次|上次|昨[日天晚]|小时前(?=[^,。]{0,6}(?:gcs|ct|神|尚|还))",
            r"outside|osh|referring|(?:other|another|local|community) (?:hospital|facility)|ems|paramedics?|ambulance"
            r"|medics|pre-?hospital"
            r"|(?:at|on) (?:the )?scene|in the field|field(?= gcs)|en route|at home|at onset|at first|earlier"
            r"|previous(?:ly)?|prior(?! to)"
            r"|(?:before|prior to) (?:transfer|arrival)|yesterday|last (?:week|night|seen)",
        ),
        "arrival": (
            "[入来到]院时|[入来到]室时|(?<![起醒回])来时|初[到来]|刚[到来]|[入来到]诊时|[入来到]科时|接诊时|分诊"
            "|入院(?=查体|情况|ct|头颅|gcs)|首次|初次|第一次|首诊"
            "|初诊",
            r"(?:on|at|upon) (?:arrival|admission|presentation)|triage|initial(?:ly)?|admission|arrival|first"
            r"|baseline(?= ct| head| scan)",
        ),
        "later": (
            r"复查|复测|复评|再[次查评测]|第[二三2-9]次|目前|现在|(?<![发出表呈体])现(?!病史|场)|此时|刻下|今[日晨]查"
            r"|查房",
            r"repeat\w*|rpt|f/u|follow-?up|interval|second|re-?(?:assess|exam|check|scan|evaluat)\w*|now|current(?:ly)?"
            r"|latest|most recent",
        ),
        "then": (
            r"随后|继而|之后|此后|后来|返回后|回来后|(?:小时|分钟|h|min)[余许]?后|\d\d?:\d\d(?![\d.]| ?[mc]m)",
            r"later|subsequent\w*|then|\d\d?:\d\d|(?<=at )\d{4}",
        ),
        "here": (
            r"我院|本院|我科|入院后|[来到]院后|转入|急诊|急查",
            r"here|our|today|in the (?:ed|er|emergency)",
        ),
    }
)
CLOCK = Cue(symbols=r"(?P<hour>\d\d?):?(?P<minute>[0-5]\d)(?!\d)")
# With these, a smaller clock time need not be an earlier one. Dates are masked, so any date counts.
LATER_DAY = Cue(
    "[次翌今]|第[二2]|复[查评测]|再|[日号]|[下中]午|晚|凌晨",
    r"next|following|today|this|day|repeat\w*|follow-?up|interval|re-?(?:assess|exam|check|scan)\w*|date",
    symbols=r"\d ?[ap]\.?m\b|\d[-/.]\d\d? +\d\d?:",
)
LIST_OPENS = Cue(symbols="(?:系统|结构| structures)?,")
UNREMARKABLE = Cue(
    "无|未|没|否|正常|如常|尚可|尚好|良好|在位|自然|规则|清晰|干净|通畅|(?<!不)对称|居中|相符|相称|适中|一致|大致|基本"
    "|同前|相仿|同大"
    "|不(?:大|宽|扩|明显|配合|合作)|欠合作|[态小置构][均尚]?可(?!见)|阴性",
    r"no|not|non\w+|without|normal\w*|unremarkable|wnl|nad|ok(?:ay)?|fine|clear|patent|open|intact|preserved"
    r"|maintained|spared?|straight|symmetric\w*|(?:age-)?appropriate|stable|unchanged|negative|age|unable"
    r"|typical|as before|expected|usual|satisfactory|unaffected|undisturbed|uninvolved|free|within (?:normal )?limits"
    r"|good|nil|none",
    symbols=r"\( ?- ?\)",
)
DISPUTE = Cue(
    "同一(?:时[间刻]|次|份)|不符(?!合)|矛盾|不一致",
    r"same (?:time|minute|scan|ct|study|report)|conflict\w*|discrepan\w+|disagree\w*|contradict\w+",
)
NEW_TOPIC = Cue(english=r"and|with|after|since|from|near|unlike|not")
