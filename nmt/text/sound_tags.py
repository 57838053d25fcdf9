"""Subtitle notes such as `(Laughter)` and `（马嘶声）`, told apart from real parentheses."""

import re

from nmt.text.alphabets import HANZI
from nmt.text.presegmented import join_words

_ANY_BRACKET = re.compile(r"[(\[（【]")
# A colon after a tag belongs to it: `(Video): Hello.`
_BRACKETED = re.compile(
    r"[(\[（【] *+([^()\[\]（）【】]{1,40}+)[)\]）】](?: ?[:：](?=\s|[^\x00-\x7f]))?"
)

_REACTION = (
    r"laugh(?:ter|s|ing)|applau(?:se|ds|ding)|cheer(?:s|ing)|clap(?:s|ping)|chuckl(?:es|ing)"
    r"|giggl(?:es|ing)|sigh(?:s|ing)|gasp(?:s|ing)|sob(?:s|bing)|inaudible|indistinct"
)
_NOISE = (
    rf"{_REACTION}|music|video|audio|recording|sounds?|noises?|silence|static|chatter|gunshots?"
    r"|footsteps|thunder|drum ?roll|throat|laugh|sigh|sob|beep|bleep|honk|cries|crying"
    r"|unclear|crosstalk|door (?:opens|closes)"
    r"|(?:sing|ring|cough|groan|grunt|scream|bark|neigh|beep|honk|click|knock|roar|growl|moan"
    r"|whisper|shout|yell|sniff|snort|scoff|chirp|creak|boo|pant)(?:s|ing)"
    r"|(?:whistl|sneez|snor|rattl|exhal|inhal|sniffl|chim)(?:es|ing)"
    r"|(?:hum|slam)(?:s|ming)|(?:buzz|beatbox)(?:es|ing)"
)
# With one of these, the brackets hold a clause, and not the name of a sound.
_CLAUSE_WORD = (
    "i|you|he|she|it|we|they|my|your|his|her|our|their|a|an|the|this|that|is|are|was|were|be"
    "|no|not|or|of|to|in|on|for|with|without|see|like|just|only|mostly|especially|including"
)
_MODIFIERS = rf"(?:(?!(?:{_CLAUSE_WORD})\b)[a-z]+[:,]? ){{0,2}}"
_ENDING = (
    "(?: (?:ends?|starts?|stops?|continues|plays|playing|fades"
    "|(?:loud|soft|quiet|heavi|deep|nervous|faint|gent|indistinct)ly))?"
)

_CROWD = "(?:观众|觀眾|听众|聽眾|众人|眾人|全场|全場|现场|現場|众|眾)?(?:热烈|熱烈)?的?"
_CHINESE_REACTION = "(?:哄堂大|大|哄|苦)?笑[声聲]?|掌[声聲]|鼓掌[声聲]?|欢呼声?|歡呼聲?"
_CHINESE_NOISE = (
    "音[乐樂]|[视視][频頻]|音[频頻]|影片|[录錄][音像]|[叹嘆歎][气氣息]|咳嗽|尖叫|吹?口哨|唱歌|哭泣"
)
# Words that end like the name of a sound and are none: the tones, "aloud", "reputation".
_NOT_A_SOUND = "一二三四1-4轻輕大小名无無平上去入超和"

_REACTION_TAG = re.compile(
    rf"(?:[Aa]udience )?(?=[A-Z])(?i:(?:{_REACTION})(?:(?:,| and) (?:{_REACTION}))?{_ENDING})"
    rf"|{_CROWD}(?:{_CHINESE_REACTION})(?:[和与與及、，,&]?(?:{_CHINESE_REACTION}))?(?:结束)?"
)
_NOISE_TAG = re.compile(
    rf"(?i:{_MODIFIERS}(?:{_NOISE})(?: and (?:{_NOISE}))?{_ENDING})"
    rf"|(?:背景)?(?:{_CHINESE_NOISE})[声聲]?(?:结束|結束|开始|開始|响起|響起|停止|起)?"
    rf"|[^\W\d我你他她不没是请勿别注]{{1,5}}(?<![{_NOT_A_SOUND}])[声聲]"
)
# Chinese subtitles end a clause with a space.
_SENTENCE_EDGE = re.compile(rf"""(?:^|[-—.!?…。！？"”」)\]）】:：♪♫]|[{HANZI}]{{2}}\s)\s*$""")


def strip_sound_tags(text: str) -> str:
    if not _ANY_BRACKET.search(text):
        return text
    stripped = _BRACKETED.sub(lambda note: "" if _is_sound_tag(note) else note[0], text)
    return stripped.strip() if stripped != text else text


def _is_sound_tag(note: re.Match[str]) -> bool:
    """Laughter and applause are tags anywhere, and other sounds only between sentences.

    Inside a sentence they may explain the word before: `an art (music)`.
    """
    # Spaces between hanzi are a segmenter's; the marks are a subtitler's flourish.
    name = join_words(note[1].strip(" .。!！~♪♫"))
    if _REACTION_TAG.fullmatch(name):
        return True
    before = note.string[max(note.start() - 3, 0) : note.start()]
    return bool(_SENTENCE_EDGE.search(before) and _NOISE_TAG.fullmatch(name))
