"""What a language code says about its text."""

_CHINESE = {"zh", "cmn", "zho", "chi", "yue"}
_TRADITIONAL = {"tw", "hk", "mo", "hant"}
_UNSPACED = {"ja", "th", "lo", "km", "my"}


def _subtags(code: str) -> list[str]:
    return code.lower().replace("_", "-").split("-")


def base_language(code: str) -> str:
    """`zh` for `zh-CN` or `cmn`, `en` for `en_US` or `eng`."""
    base = _subtags(code)[0]
    return "zh" if base in _CHINESE else "en" if base == "eng" else base


def same_direction(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """For two pairs of a source and a target language."""
    return list(map(base_language, one)) == list(map(base_language, other))


def is_chinese(code: str) -> bool:
    return base_language(code) == "zh"


def is_simplified_chinese(code: str) -> bool:
    subtags = _subtags(code)
    if "hans" in subtags:
        return is_chinese(code)
    return is_chinese(code) and subtags[0] != "yue" and _TRADITIONAL.isdisjoint(subtags)


def spaces_words(code: str) -> bool:
    """Whether the language puts spaces between words and sentences."""
    return not is_chinese(code) and base_language(code) not in _UNSPACED
