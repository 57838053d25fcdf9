"""Learning word vectors from text: word2vec and fastText with gensim, or counts."""

from dataclasses import dataclass
from typing import Any, Literal

from nmt.errors import UserError
from nmt.extras import require
from nmt.languages import spaces_words
from nmt.vectors.cooccurrence import count_vectors
from nmt.vectors.space import Vectors
from nmt.vectors.text import Text

_MIN_WORDS = 3
# The usual five passes suit millions of words, and leave a small corpus's vectors all alike.
_WORDS_TO_READ = 5_000_000
_MIN_EPOCHS, _MAX_EPOCHS = 5, 50
# fastText's own 2,000,000 rows for n-grams take 800 MB, however small the corpus.
_BUCKETS_A_WORD, _MAX_BUCKETS = 30, 2_000_000


@dataclass(frozen=True)
class Recipe:
    method: Literal["skipgram", "cbow", "fasttext", "svd"]
    size: int
    window: int
    min_count: int
    epochs: int | None
    seed: int


def learn_vectors(text: Text, language: str, recipe: Recipe) -> Vectors:
    vocabulary = text.vocabulary(recipe.min_count)
    if len(vocabulary) < _MIN_WORDS:
        raise UserError(
            f"Fewer than {_MIN_WORDS} words occur {recipe.min_count} times or more. "
            "Give more text, or a lower --min-count."
        )
    if len(text.ids) == len(text.offsets) - 1:
        raise UserError("No line has two words, and vectors are learnt from words side by side.")
    words = text.words[vocabulary].tolist()
    if recipe.method == "svd":
        return Vectors(words, count_vectors(text, vocabulary, recipe.size, recipe.window))
    return Vectors(words, _predicting_model(text, language, recipe, len(words)).wv[words])


def _predicting_model(text: Text, language: str, recipe: Recipe, word_count: int) -> Any:
    models = require("gensim.models", "vectors", f"--method {recipe.method}")
    epochs = min(max(_WORDS_TO_READ // len(text.ids), _MIN_EPOCHS), _MAX_EPOCHS)
    settings = {
        "sentences": text,
        "sg": int(recipe.method != "cbow"),
        "vector_size": recipe.size,
        "window": recipe.window,
        "min_count": recipe.min_count,
        "epochs": recipe.epochs or epochs,
        "seed": recipe.seed,
        "workers": 1,  # with more, the result depends on their timing
    }
    if recipe.method != "fasttext":
        return models.Word2Vec(**settings)
    # One Chinese character says as much as several letters.
    shortest, longest = (3, 6) if spaces_words(language) else (1, 3)
    buckets = min(_BUCKETS_A_WORD * word_count, _MAX_BUCKETS)
    return models.FastText(**settings, min_n=shortest, max_n=longest, bucket=buckets)
