"""Chinese names and addresses, in simplified characters."""

from . import HAN, Pattern

_NUMBER = "[0-9a-z一二三四五六七八九十甲乙丙]"
ADDRESS_TAIL = Pattern(rf"""
    (?: [东西南北中]? {_NUMBER}{{1,6}} (?:[-之]\d{{1,5}}){{0,3}}
        (?:号楼|号院|单元|[号栋幢座楼层室弄巷排组队段期区社户]) ){{1,6}}
    (?: \d{{1,4}} (?:-\d{{1,4}}){{0,2}} (?![\d年月日天岁]) )?
  | \d{{1,3}} (?:-\d{{1,4}}){{1,2}} (?![\d年月日天岁])
""")
HOUSE_NUMBER = Pattern(rf"{_NUMBER}{{1,6}} (?:-\d{{1,5}})? (?:[号栋幢座弄室排]|单元)")
HOSPITAL_NUMBER = Pattern(r"(?:解放军)?第? (?<![\d./-]) \d{3} \Z")
KIND_OF_CENTRE = Pattern(r"(?:体检|检验|服务|疾控|医学|医疗|日间|实验|康复|养老|透析) \Z")

_NEXT_LABEL = f"(?:民族|职业|婚姻|电话|邮编|联系|入院|出生|工作|性别|年龄|现住|病史|记录|户籍|住址|籍贯){HAN}{{0,4}}:"
FIELD = Pattern(rf"(?:\ {{0,3}}:\ {{0,3}}|[为是]|\ {{1,3}}) (?P<value> (?:(?!{_NEXT_LABEL})[^\s\0,;。、|:]){{2,60}} )")
# 刘 洋: a form pads a short name to the width of a long one.
SPACED_NAME = Pattern(rf"""
    [\ :]{{1,5}} (?P<name> {HAN} (?P<gap>\ {{1,2}}) {HAN} (?: (?P=gap) {HAN} (?!\ {{0,4}}{HAN}\ ?:) )? ) (?!{HAN}|\ ?:)
""")
SIGNATURE = Pattern(rf"(?:。\s{{0,2}}|\n) (?P<name>{HAN}{{2,3}}) \s{{0,3}} \Z")
NO_ANSWER = Pattern("无|不详|未|同上|本地|当地|本市|原籍|退休|务农|待业|暂无|否认|个体|自由|[-/]")

AGE_AND_SEX = Pattern(r"[\ ,(|/]{0,4} (?:性别:?)? (?: [男女]性?(?![^\W\d]) | [fm][\ /] | \d{1,3}岁 )")
FIELD_BEFORE_SEX = Pattern(rf"[\s:|] (?P<name>{HAN}{{2,6}}) [\ ,|]{{1,4}} \Z")
SEX_AND_AGE = Pattern(r"[男女]性? [\ ,|]{1,4} \d{1,3}")
# An eponym, a drug or a herb.
NOT_AFTER_NAME = Pattern(r"氏 | \ ?\d[\d.]{0,5}\ ?(?:[mu]?g|ml|克) | 综合[征症] | 病毒 | 注射液 | 口服液 | 胶囊 | 颗粒")
AFTER_EPONYM = Pattern("试验|反应|反射|分[级型期]|评分|量表|[征症病点]")
# In text that keeps its case.
LATIN_NAME = Pattern(
    r"(?P<first>[A-Z][a-z]{1,20}) (?:[-\ ][A-Z][a-z]{1,20}){0,2} (?![A-Za-z0-9]|[征氏评分级试]|\ ?[\d(]?[+-]|\ \d\d?\D)"
)

_TITLES = """先生|女士|小姐|同志|老师|师傅|医[生师]|大夫|主任|教授|护士|大[爷妈叔姐哥娘]|阿[姨婆伯]|爷爷|奶奶|婆婆|叔叔
    |老[太伯汉]|太太"""
AFTER_SURNAME = Pattern(rf"(?P<hidden> 某某? | [x×*]{{1,2}}(?![\da-z]) ) | {_TITLES} | 姓")
AFTER_NAME = Pattern(rf"\ ?(?:{_TITLES}|本人|家属|的(?:家|[父母妻丈儿女])|[,(]\ ?[男女]|签) | {AGE_AND_SEX.source}")
BEFORE_NAME = Pattern(
    r"(?:姓名|患者|患儿|病人|产妇|签名|签字|联系人|家属|医[师生]|护士|[名叫嘱]|告知|通知) [\ :]{0,3} \Z"
)
# Everyday words that close the name of a place or a firm, once its start is known.
TRADE = Pattern("""
    科技 | 物流 | 保险 | 电子 | 机械 | 建筑 | 建材 | 石材 | 化工 | 纺织 | 食品 | 实业 | 地产 | 物业 | 汽修
  | 装饰 | 餐饮 | 制药 | 快递 | 家政 | 妇产 | 妇儿 | 妇幼 | 口腔 | 眼科 | 疾控 | 国际
""")
PLACE_TAIL = Pattern(
    "(?: 之家 | 公园 | 车站 | [东西南北]院 | [园苑楼坳里府庭湾岙冲塘坝峪所](?![面边头上下以有见]) ){1,2}"
)
# What is done at a hospital, a shop or a town.
DONE_AT_VENUE = Pattern(r"""
    住[院过] | 就诊 | 看[过了病的] | [买做查摔玩吃] | 治疗 | 确诊 | [回赶转过]来 | 那边 | 附近 | 门口 | 对面
  | 旁边 | 一带 | 开[的了] | 配[的了药] | 生的 | 复[查诊] | 随访 | [体产]检 | [昏晕]倒 | 输液 | 手术 | 健身
  | 测序 | 检测 | 来诊 | 逛 | 休养 | 实习 | 念书 | 定做 | [,。;]
""")
# No person, shop or village is named with these.
BODY = Pattern("[脑脊髓颅颞肺肝肾胃肠胆腔骨腺瘤癌炎液椎膜脉肌灶]")
