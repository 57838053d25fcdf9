"""What a column's name, a JSON key or a file's suffix says about the text under it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from nmt.languages import base_language, is_chinese, is_simplified_chinese

_LANGUAGE_NAMES = {
    "ar": "ara arabic 阿拉伯语",
    "de": "deu ger german deutsch 德语 德文",
    "en": "eng english englisch anglais inglés 英语 英文 英語 英",
    "es": "spa spanish español 西班牙语",
    "fr": "fra fre french français französisch 法语 法文",
    "hi": "hin hindi 印地语",
    "it": "ita italian italiano 意大利语",
    "ja": "jp jpn japanese 日本語 日语 日文",
    "ko": "kor korean 한국어 韩语 韩文",
    "nl": "nld dutch nederlands 荷兰语",
    "pt": "por portuguese português 葡萄牙语",
    "ru": "rus russian русский 俄语 俄文",
    "th": "tha thai 泰语",
    "vi": "vie vietnamese 越南语",
    "zh": "cn cmn zho chi chs cht chinese mandarin chinesisch chinois 中文 汉语 漢語 中国語 中 汉 "
    "simplified traditional 简体 繁体 簡體 繁體",
}
_LANGUAGE_OF = {
    name: code for code, names in _LANGUAGE_NAMES.items() for name in (code, *names.split())
}
_WORDS = {
    "target": "target targets tgt trg translation translations translated reference ref output "
    "meaning equivalent übersetzung traduction 译文 譯文 翻译 翻譯 译名 译法 目标 "
    "释义 词义 意思 含义",
    "source": "source src original input 原文 源 原 来源 输入",
    # These name the source only when they stand alone: `target text` is a target.
    "text": "text sentence sentences segment string term terms word words phrase name headword "
    "entry keyword begriff terme 文本 句子 术语 術語 词 词语 词汇 词条 单词 短语 名称 内容 句 例句",
    "traditional": "tw hk hant cht traditional 繁体 繁體",
    "filler": "us gb uk hans language in preferred approved 语言 语 文 参考 标准",
}
_TARGET, _SOURCE, _TEXT, _TRADITIONAL, _FILLER = (set(words.split()) for words in _WORDS.values())
_KNOWN = {*_LANGUAGE_OF, *_TARGET, *_SOURCE, *_TEXT, *_TRADITIONAL, *_FILLER}
_CHINESE_WORDS = sorted((word for word in _KNOWN if word >= "一"), key=len, reverse=True)
_WORD = re.compile("|".join([*_CHINESE_WORDS, r"[^\W\d_]+", r"[?!。]|\.$"]))
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(
    r"(?:.*[\W_])?(?:id|no|index|number|notes?|remarks?|comments?|description|definition|context|"
    r"example|pos|lang|domain|category|attribution|license|author|speaker|url|status|pinyin)\W?"
    r"|.*(?:序号|编号|备注|注释|说明|定义|词性|领域|类别|分类|出处|作者|拼音)"
)
_LONGEST_LABEL = 60


class Label(NamedTuple):
    language: str | None = None
    role: str | None = None  # source or target
    traditional: bool = False


def read_label(text: str, languages: Sequence[str]) -> Label:
    """An empty label unless every word is one that headers use, as in `Source text (English)`."""
    if len(text) > _LONGEST_LABEL:
        return Label()
    language_of = _LANGUAGE_OF | {code: code for code in map(base_language, languages)}
    words = _WORD.findall(_plain(text))
    named = [language_of[word] for word in words if word in language_of]
    if not _KNOWN.issuperset(word for word in words if word not in language_of):
        # The second half of `pt-BR` is a region.
        if not (re.fullmatch("[a-zA-Z]{2,3}[-_][a-zA-Z]{2,4}", text) and words[0] in language_of):
            return Label()
        words = words[:1]
    role = None
    if _TARGET.intersection(words):
        role = "target"
    elif _SOURCE.intersection(words) or (_TEXT.intersection(words) and not named):
        role = "source"
    return Label(named[0] if named else None, role, not _TRADITIONAL.isdisjoint(words))


def names_an_aside(text: str) -> bool:
    """Whether a column of this name holds ids, notes or credits."""
    return len(text) <= _LONGEST_LABEL and bool(_ASIDE.fullmatch(_plain(text)))


def naming(labels: Sequence[Label], language: str) -> list[int]:
    """The places of the labels that name a language; for Chinese, in its script if any is."""
    places = [i for i, label in enumerate(labels) if label.language == base_language(language)]
    traditional = is_chinese(language) and not is_simplified_chinese(language)
    return [i for i in places if labels[i].traditional == traditional] or places


def _plain(text: str) -> str:
    return _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).lower().strip()
