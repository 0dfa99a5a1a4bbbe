"""Scans, and what they show beside the bleed itself."""

from .cue import Cue, Kinds
from .numbers import NUMBER, TO

SCAN = Cue(
    "核磁|磁共振|电脑断层|复查(?=[提显]?示|见|[:,]?血肿)",
    r"(?<!胸部)(?<!腹部)(?<!chest )(?:ct(?!值| value| angio| chest| c-?spine)|ncct|nchct|cth|hct(?! ?:? ?\d)|mri"
    r"|computed tomography"
    r"|(?:repeat|follow-up|second|initial|first|outside|the|head|brain|cat) (?:scan|imaging|study)|re-?scan\w*"
    r"|re-?imag\w+|(?<=repeat) (?=show|at ))",
)
COMPARED_WITH = Cue(
    "较|对比|比较|相比|与|同(?=前|外)|距",
    r"compar\w+|than|since|versus|vs|from (?:the |an? )?(?:outside|prior|previous|initial|first)|ml (?:on|at|in)"
    r"|(?:unchanged|stable) from",
)
OPENS_COMPARISON = Cue("^$|对比|与", r"compared")
NOT_YET = Cue(
    "未(?:行|做|查|能|予|完|及)|尚未|暂未|拟|待|建议|准备|计划|预约|申请|拒绝?|无法|需|将|完善|没有?[做查]"
    "|无(?=头|颅|ct)",
    r"no|not|await\w*|pending|order\w*|request\w*|plan\w*|will|needs?|obtain|recommend\w*"
    r"|(?:for|to)(?=(?: an?| the)?(?: stat| urgent)?(?: head)? $)"
    r"|refus\w+|declin\w+|before|unable|too unstable",
)
SHOWS = Cue(
    r"(?:平扫|检查|扫描|结果|报告|\([^)]{0,30}\))*(?:,?[提显]?示|回报|可?见|:|为)",
    r"show\w+|reveal\w+|demonstrat\w+|confirm\w+|found",
    symbols=":",
)
OWN_RESULT = Cue("示|见|回报|:|出血|血肿")
NO_RESULT = Cue(
    r"[^,。;]{0,8}?(?:故障|维修|未[做查行回出归完能]|待[查做回出完]|尚未|暂缺|等待|排队|已[约开申]|途中)|[室机]",
    symbols=r"[a-z :/-]{0,30}?\b(?:pending|ordered|requested|awaited|planned|scheduled|deferred|unavailable|down|broken"
    r"|out of (?:service|order)"
    r"|to follow|not (?:yet|been|be|done|performed|obtained|available)|in \d+ ?h)",
)
OWN_HOSPITAL = Cue("我院|本院|我科|转入|入院后", "here|our")
TIME_LINK = Cue(
    symbols=r"(?:/15)?(?: \([a-z\d ,]{0,14}\))? \(?(?:(?:at|per|by|with|for|on|in|according to) (?:the |an? )?)?$"
)

MIDLINE = Cue(
    "(?<!锁骨)(?<!腋)(?<!正)中线|透明隔|中綫",
    r"mid-?line|mls|septum pellucidum|(?:right|left)ward shift|(?:right|left)-to-(?:right|left) shift"
    r"|shift(?<!night shift)(?<!day shift)",
)
SHIFTED = Cue("[偏移]+[位移]?", r"shift\w*|mls|displac\w+|deviat\w+|pushed|bow\w+")
CENTRAL = Cue(
    "(?<!不)居中|居正|正中|不偏|无殊|正常|未见(?:明显)?异常",
    r"central|cent(?:e?red)|maintained|preserved|normal|undisplaced|intact|(?:is|are|remains?) (?:in the )?midline",
)
SHIFT_DENIED = Cue(
    "(?:无|未|没有)[^,]{0,6}[移偏]|[移偏][位移]?不明显", r"(?:not|no|without) (?:\w+ )?(?:shift|displac|deviat)\w*"
)
MARKED = Cue(
    "明显|显著|严重|重度",
    r"marked(?:ly)?|significant(?:ly)?|severe(?:ly)?|substantial|pronounced|considerable|massive|gross(?:ly)?",
)
LENGTH = Cue(
    symbols=rf"(?<![x×*])(?<![x×*] )(?:{NUMBER}{TO})?(?P<size>{NUMBER}|\b(?:a|one)(?= centimet))[ -]?(?P<unit>mm|cm"
    r"|毫米|厘米|公分|millimet"
    r"|centimet)"
    r"(?!hg|[3³]| ?[x×*] ?\d)"
)
MOVES_NEXT = Cue("(?:并|且|稍|略|明显|轻度)*向?[左右对健]侧?[^,。;脑室]{0,3}[偏移]")
LENGTH_GOES_ON = Cue(
    " ?(?:最大|最远|移位|偏移|幅度|距离|向[左右对健]侧?[偏移位]*|[左右][偏移]|约|达|为|处)+[ :]?(?=\\d)",
    symbols=r" ?(?:now |measuring |measured at |by |about |approximately |up to )*(?=\d[\d.]* ?[mc]m(?: to the \w+"
    r"| at the [a-z ]+)?[.,;]?$)",
)
OTHER_TOPIC = Cue(
    "血肿|出血|水肿|脑室|密度影|脑沟|[环脑]池",
    r"ha?ematoma|ha?emorrhage|bleed|ich|iph|ivh|o?edema|ventricles?|hydrocephalus|herniation|cisterns?|mass effect"
    r"|pupils?|ml|cc|tongue|uvula|trachea",
)
BELOW = Cue("(?:小于|不足|不到)约?$", symbols=r"(?:<|less than|under) ?$")
ABOVE = Cue("(?:大于|超过)约?$", symbols=r"(?:>|more than|greater than|over|exceed\w+) ?$")
OLD_LENGTH = Cue("(?:由|从|原|前次|此前)[为约]?$", symbols=r"\b(?:from|previously|was|prior)[ ~]*$")

_VENTRICLE_ZH = "脑室(?!旁|周|芳|外)"
_HYDROCEPHALUS_EN = r"hydrocephal\w+|hcp|hydro|ventriculomegaly"
SIGNS = Kinds(
    {
        "ventricular_cast": (
            rf"{_VENTRICLE_ZH}(?:[^,。;沟池无未]{{0,10}}|[^,。;]{{0,10}},(?:局部|并|呈|部分|形成)+)铸[型形状]"
            r"|脑室[^,。;无未]{0,6}(?:填满|充满|塞满|灌满)|铸[型形](?=于?[^,。;沟池]{0,4}脑室)",
            r"cast(?:s|ing|ed)?(?=[^.]{0,60}ventric)|(?<=ventricular )cast\w*|cast(?:s|ing|ed)?(?= *[.,;]| form| and"
            r"| with)",
        ),
        "ivh": (
            r"(?:破|溃|穿破?|流|进|涌)[入进至向][^,。;]{0,8}?脑室|破入(?=[,。;])",
            r"ivh|intra-?ventricular(?! (?:cath|drain|conduction|pressure))|ventricular (?:extension|rupture"
            r"|breakthrough|spread)"
            r"|(?:exten|ruptur|break|broke|dissect|decompress|spill|leak|spread)\w* (?:through |of blood )?(?:in)?to "
            r"(?:\w+,? ){0,7}?ventric\w+",
        ),
        "hydrocephalus": (
            "脑积水|脑室积水|梗阻性积水|脑室(?:系统)?(?:明显|轻度|稍)?扩[张大]、?积水"
            "|(?:幕上|梗阻性?)[^,。;无未不]{0,4}脑室(?:系统)?(?:明显|轻度|稍)?扩[张大]",
            _HYDROCEPHALUS_EN,
        ),
        "brainstem_compression": (
            "(?:脑干|脑桥|桥脑|延髓)[^,。;无未不]{0,8}?(?:受压|压迫|受推|推移|受挤)"
            "|(?:压迫|推挤|挤压|推压)[^,。;]{0,8}?(?:脑干|脑桥|桥脑|延髓)",
            r"(?:brain ?stem|pontine|medullary) (?:\w+ ){0,2}?(?:compression|distortion)"
            r"|(?:brain ?stem|pons|medulla) (?:(?!no)\w+ ){0,5}?(?:compressed|distorted|flattened|displaced|pushed)"
            r"|(?:compress\w*|mass effect (?:up)?on|flatten\w+|distort\w+|indent\w+|press\w+ on) "
            r"(?:(?!no|without|but|spar)\w+ ){0,7}?(?:brain ?stem|pons|medulla)",
        ),
        "spot_sign": (
            '(?<!斑)点(?:状|样)?征|斑点征|点[”"]征|(?:造影|对比)剂外[渗溢漏]',
            r"spot[ -]signs?|spot(?=,| or| and)|(?:contrast|active) extravasation",
        ),
        "blend_sign": ('混[合杂][”"]?征', r"blend(?:[ -]signs?)?"),
        "black_hole_sign": ('黑洞[”"]?征', r"black[ -]hole(?: signs?)?"),
        "island_sign": ('岛[”"]?征', r"island[ -]signs?"),
        "cavernoma": (
            "海绵状血管(?:瘤|畸形)",
            r"cavernomas?|cavernous (?:\w+ )?(?:malformation|angioma|ha?emangioma)s?",
        ),
        "vascular_cause": (
            "(?<!主)动脉瘤|血管畸形|动静脉(?:畸形|瘘)|畸形血管|异常血管团|烟雾(?:病|[状样]血管)",
            r"(?<!aortic )aneurysm\w*|avms?|d?avf|(?:arterio-?venous|vascular|av) (?:malformation|fistula|lesion)s?"
            r"|moya-?moya|nidus",
        ),
        "herniation": (
            "脑疝|(?:钩回|沟回|幕切迹|幕裂孔|天幕|小脑幕|镰下|大孔|扁桃体下?|海马)疝",
            r"(?<!dis[ck] )(?<!lumbar )herniat(?:ion|ing|ed)(?! (?:lumbar |cervical )?dis[ck])|coning",
        ),
    }
)
# These name a finding and deny it in one phrase, with the denial inside.
SIGNS_DENIED = Kinds(
    {
        "ivh": (
            "脑室(?:系统)?内?(?:未见|无)[^,。;]{0,4}(?:积血|出血|高密度)",
            r"ventric\w+ (?:system )?(?:is|are|contains?) (?:clear|no blood|free of blood)",
        ),
        "hydrocephalus": (
            "脑室(?:系统)?[^,。;]{0,4}(?:(?:未见|无)[^,。;]{0,4}扩[张大]|不大|正常)",
            r"ventric\w+ [^.,;]{0,30}?(?:not (?:dilated|enlarged)|normal)",
        ),
        "brainstem_compression": ("脑干(?:未见?|无|不)(?:明显)?受压", r"brain ?stem is not compressed"),
    }
)
VENTRICLE_COMPRESSED = Cue(
    "脑室[^,。;无未不脑]{0,5}(?:受压|变窄|闭塞)",
    r"ventricles? (?:is |are )?(?:\w+ly )?(?:compressed|effaced)|(?:compress|effac)\w+ (?:\w+ ){0,4}ventricles?",
)
SUSPICION = Cue("可能|警惕|考虑|怀疑|可疑", r"suspect\w*|suspicio\w+|concern\w*|possib\w+|may represent|likely")
ANGIOGRAM = Cue("造影|血管成像", r"cta|mra|dsa|angiogra\w+")
DILATED_VENTRICLES = Cue(
    "(?:脑室(?:系统)?|颞角)(?:明显|显著|急性|轻度|中度|对称性|稍|均|较前|亦){0,3}扩[张大]",
    r"(?:dilat\w+|enlarge\w+) (?:of )?(?:(?!no)\w+ ){0,4}(?:ventricles|temporal horns)"
    r"|(?:ventricles|temporal horns|ventricular system),? (?:which )?(?:are |is )?(?:\w+ly |now )?(?:dilated|enlarged)"
    r"|ventricular (?:dilat\w+|enlargement)",
)
OBSTRUCTED = Cue(
    "梗阻|阻塞|闭塞|四脑室[^,。;无未]{0,4}(?:受压|消失)|导水管|小脑[^,。;]{0,8}(?:出血|血肿)",
    r"obstruct\w+|occlu\w+|trapped|upstream|effac\w+",
)
ATROPHY = Cue(
    "萎缩|代偿|牵拉|老年|脑沟[^。]{0,12}增[宽深]", r"ex[ -]vacuo|atroph\w+|volume loss|normal[ -]pressure|age-related"
)
COMMUNICATING = Cue("(?<!非)交通性", r"(?<!non-)(?<!non )communicating|non-?obstructive")
