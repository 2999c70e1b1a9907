"""Names in scripts that have no spaces or no capitals, and names given in two scripts at once."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from linkcrawl.analysis.mapping.index.words import SYLLABIC

# Few syllables sound like many things: 爱 is "ai", and 妈妈 is "Mama".
MIN_TELLING_SYLLABLES = 4

# Chinese, Japanese and Thai, where a word may end at any character.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_OTHER_LETTERS = "\u0370-\u1dff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LATIN_LETTERS = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"
# From a letter of one script up to the next letter of another.
_RUN = re.compile(
    rf"[{_OTHER_LETTERS}][^{_LATIN_LETTERS}]*|(?:\d+ ?)?[{_LATIN_LETTERS}][^{_OTHER_LETTERS}]*"
)
_RUN_EDGES = ' :,-–—|/·([《「『【"“«'
_WIDE_FORM = re.compile("[\u3000\uff01-\uff5e]")
_WIDE_STOP = re.compile("[：，]")

# The family names of some 95 in 100 people in China, in both its scripts, and in Korea.
_FAMILY_NAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严"
    "莫孔向常汤康易乔赖文施洪辛柯庄温季聂鲁葛伍殷翟岳耿倪俞兰毕焦柳邢齐梅涂祝舒申欧曲纪童裴包傅章颜詹"
    "樊游阮凌苗谷盛霍甘宁尚符靳左牛柴蒲路宫隋虞屈饶喻祁卓古鲍滕司诸萧单华管关成冉艾解查娄穆房岑蓝连"
    "張劉陳楊黃趙吳孫馬羅鄭謝許鄧韓馮蕭蔣葉蘇呂盧鍾譚陸韋賈鄒龍賀顧龔萬錢嚴湯喬賴莊溫聶魯齊歐紀顏藍連"
    "김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류나진지엄채원천방공"
    "현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용"
)
# Ordinary words of a research group's site that begin like a name.
_NOT_NAMES = re.compile(
    "成[员果立功绩]|方[向法案式]|关[于注键闭]|文[章档献件化]|高[级校性]|管理|毕业|路线|解[决答]|查[看询]"
    "|[华连]接|常[见用]|申请|任务|程序|金融|纪[念录]|章节|连|單|单位|古代|万维|白皮|蓝|安全|周[报会]"
    "|연구|소개|공지|구성|문의|강의|이전|소식|진행|기타|인공|정보|주소|전화|오시|지원|모집|박사|석사|조교"
)
_LONGEST_NAME = 4  # characters


def with_narrow_forms(text: str) -> str:
    """With "（2019）" as "(2019)", and a space after a wide colon or comma."""
    if text.isascii() or not _WIDE_FORM.search(text):
        return text
    spaced = _WIDE_STOP.sub(r"\g<0> ", text).replace("（", " （")
    return " ".join(unicodedata.normalize("NFKC", spaced).split())


def runs_of_one_script(text: str) -> Iterator[str]:
    """The parts of a text that mixes Latin letters with others.

    >>> list(runs_of_one_script("旱季 Dry Season"))
    ['旱季', 'Dry Season']
    """
    runs = [] if text.isascii() else _RUN.findall(text)
    return (run.strip(_RUN_EDGES).rstrip(")]》」』】") for run in runs if len(runs) > 1)


def may_be_personal_name(token: str) -> bool:
    """Whether Chinese or Korean characters open with a family name, and are no common word."""
    return (
        1 < len(token) <= _LONGEST_NAME
        and token[0] in _FAMILY_NAMES
        and not _NOT_NAMES.match(token)
    )


def are_homophones(a: str, b: str) -> bool:
    """Whether both texts are in Chinese or Korean script, in different characters."""
    if a.isascii() or b.isascii():
        return False
    first, second = (set(SYLLABIC.findall(text)) for text in (a, b))
    return bool(first - second and second - first)


def is_short_transcription(a: str, b: str) -> bool:
    """Whether just one of the texts is in such a script, and has few syllables."""
    if a.isascii() and b.isascii():
        return False
    fewer, more = sorted(len(SYLLABIC.findall(text)) for text in (a, b))
    return fewer == 0 < more < MIN_TELLING_SYLLABLES
