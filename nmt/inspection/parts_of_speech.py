"""Part-of-speech tags, which are shown to a student and never given to the model."""

from functools import cache
from typing import Any

from nmt.languages import base_language, is_chinese
from nmt.text.chinese.likeliest import jieba_tokenizer
from nmt.text.words import import_spacy


def tag_words(words: list[str], language: str) -> list[str] | None:
    """None if no spaCy model for the language is installed."""
    if is_chinese(language):
        tagger = _jieba_tagger()
        return ["+".join(part.flag for part in tagger.cut(word, HMM=False)) for word in words]
    spacy = import_spacy()
    installed = sorted(spacy.util.get_installed_models())
    name = next(
        (name for name in installed if name.startswith(f"{base_language(language)}_")), None
    )
    if name is None:
        return None
    model = _spacy_model(name)
    return [token.pos_ for token in model(spacy.tokens.Doc(model.vocab, words))]


@cache
def _spacy_model(name: str) -> Any:
    return import_spacy().load(name)


@cache
def _jieba_tagger() -> Any:
    tokenizer = jieba_tokenizer()
    from jieba import posseg

    # Its own tokenizer would print, and read a cache from the temp folder.
    posseg.dt.tokenizer = tokenizer
    return posseg.dt
