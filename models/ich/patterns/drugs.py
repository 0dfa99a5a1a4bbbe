"""Anticoagulants and antiplatelet drugs, and the wording of starting and stopping them."""

from ...reading.cue import Cue, Kinds

ANTICOAGULANTS = {
    "warfarin": ("华法[林令]|华发林|苄丙酮香豆素", "warfarin|coumadin|jantoven|marevan"),
    "acenocoumarol": ("醋硝香豆素|新抗凝", "acenocoumarol|sint[h]?rome?"),
    "phenprocoumon": ("苯丙香豆素", "phenprocoumon|marcumar"),
    "rivaroxaban": ("利伐沙班|拜瑞妥", "rivaroxaban|xarelto"),
    "apixaban": ("阿[哌派]沙班|艾乐妥", "apixaban|eliquis"),
    "edoxaban": ("[艾依]度沙班|[艾依]多沙班|里先安", "edoxaban|savaysa|lixiana"),
    "dabigatran": ("达比加群|泰毕全", "dabigatran|pradaxa"),
    "enoxaparin": ("依诺肝素|克赛", "enoxaparin|lovenox|clexane"),
    "dalteparin": ("达肝素|法安明", "dalteparin|fragmin"),
    "nadroparin": ("那[屈曲]肝素|速碧林", "nadroparin|fraxiparine"),
    "tinzaparin": ("亭扎肝素", "tinzaparin|innohep"),
    "fondaparinux": ("磺达肝癸", "fondaparinux|arixtra"),
    "heparin": ("(?:低分子量?)?肝素", "heparin(?![ -]induced)|lmwh"),
    "argatroban": ("阿加曲班", "argatroban"),
    "bivalirudin": ("比伐[芦卢]定", "bivalirudin|angiomax"),
}
ANTIPLATELETS = {
    "aspirin": (
        "阿[司斯][匹比]林|拜阿|乙酰水杨酸",
        r"aspirin|acetylsalicylic|ecotrin|aggrenox|asa(?! (?:class|i+|\d)\b)",
    ),
    "clopidogrel": ("氯[吡比]格雷|波立维|泰嘉", "clopidogrel|plavix"),
    "ticagrelor": ("替格瑞洛|倍林达", "ticagrelor|brilinta|brilique"),
    "prasugrel": ("普拉格雷", "prasugrel|effient"),
    "ticlopidine": ("噻氯匹定", "ticlopidine"),
    "cilostazol": ("西洛他唑|培达", "cilostazol|pletal"),
    "dipyridamole": ("双嘧达莫|潘生丁", "dipyridamole|persantine?"),
    "indobufen": ("吲哚布芬", "indobufen"),
    "tirofiban": ("替罗非班", "tirofiban|aggrastat"),
}
CLASSES = {
    "anticoagulant": (
        "抗凝(?!血酶|物质|管)",
        r"anti-?coagula(?:nts?|tion|ted)|blood[ -]thinners?|[dn]oacs?|oac",
    ),
    "antiplatelet": ("抗血小板|抗板|双抗", r"anti-?platelets?|dapt"),
}
DRUG = Kinds(ANTICOAGULANTS | ANTIPLATELETS)
DRUG_OR_CLASS = Kinds(ANTICOAGULANTS | ANTIPLATELETS | CLASSES)

NOT_SYSTEMIC = Cue(
    "封管|冲管|肝素帽|肝素锁|[乳软]膏|凝胶|外用|过敏|狼疮",
    r"flush(?:es)?|lock|hep-?lock|topical|cream|gel|ointment|allerg\w+|intoleran\w+|lupus"
    r"|(?:1|2|10|100) ?(?:unt|units?)/ml",
)
STOPPED = Cue(
    "停(?![车留经])|至(?=[^,。;今]{1,6}前)|未再[服用吃]|不再[服用吃]|没再[服用吃]|末次|最后一次",
    r"stop(?:ped|ping)?|discontinu\w+|ceased|d/c'?d?|dc'?d|held|hold(?:ing)?|withh[eo]ld|off|quit|ran out|completed"
    r"|finished|ended|withdrawn|until|last (?:dose|taken|took)|(?:not|n't) (?:taken|had|used)|none (?:for|since)",
)
FORMER = Cue(
    "曾(?!因)|以前|既往短期|已停|未再|不再",
    r"previously|formerly|former|used to|no longer|in the past|(?:prior|previous|remote)(?! to)|completed|finished"
    r"|course of",
)
SWITCHED_TO = Cue(
    "[改换][用为服成]|现服|目前服|继续|仍", r"(?:switched|changed|converted) to|now|started|continues?|still"
)
LONG_AGO = Cue(
    "去年|前年|上个?月|多年|数[年月周]|已久|很久",
    r"last (?:year|month|spring|summer|autumn|fall|winter)|long ago|years|months|weeks"
    r"|(?:in|since) (?:(?:19|20)\d\d|\[date\]|january|february|march|april|may|june|july|august|\w+ember|october)",
)
PRESCRIBED_NOW = Cue(
    "予|建议|加用|启动|禁[用忌]|避免|慎用|暂不|暂缓|不宜",
    r"start|begin|give|avoid|hold|to be|prophyla\w+|contraindicated|resume|restart|declined|refused|considered|advised"
    r"|recommended",
)
ADVISED = Cue("建议|拒绝?服", r"declined|refused|considered|advised|recommended|candidate")
SAME_DRUG = Cue(
    "已?停|已于|[^,。;]{0,8}前已?(?:自行)?停",
    symbols=r" ?(?:it|this|that|s?he) (?:\w+ ){0,2}(?:stopped|discontinued)| ?(?:stopped|discontinued|last dose"
    r"|finished|completed)",
)
NOT_STOPPED = Cue("(?:未|没有?|从不|否认)(?:曾|自行)?$", symbols=r"\b(?:not|never|without|no)(?: \w+)? $")
OTHER_DRUG = Cue(
    "降[压糖脂]|地平|沙坦|普利|洛尔|他汀|[烟酒]",
    r"smok\w+|drink\w*|alcohol|antihypertens\w+|\w+(?:pril|sartan|dipine|olol|statin)",
)
RESUMED = Cue("恢复|重新|再次服|复用|又[开服吃]", r"resum\w+|restart\w+|back on")
FORMER_AFTER = Cue(symbols=r" (?:use )?(?:in the past|previously|for \w+ (?:months|weeks) (?:in|after)|\w+ years ago)")
CONTINUES = Cue("至今|一直|长期|仍|目前在?[服吃]", r"still|since|continues|ongoing")
AGO = Cue("[余多]?前", symbols=r" (?:ago|earlier|before)")
OVER = Cue("[余多]|超过", r"over|more than")
JUST_NOW = Cue("今|昨|前[天日晚]", r"today|yesterday|this (?:morning|evening)|last night|tonight")
# An order to stop a drug shows that it was being taken, however long it is to be held.
ORDER_TO_STOP = Cue("暂停|立即|即刻|入院后|(?<!医)嘱|(?<!前)予", r"hold(?:ing)?|withhold|stop|discontinue|will")
NEVER_TAKEN = Cue(
    "[^。;]{0,10}?(?:一直|从|均|但)(?:未|没有?)[服吃用]", symbols=r"[^.;]{0,30}? never (?:started|took|filled)"
)
