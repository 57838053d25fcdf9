"""Raw text to ids and back. A model folder stores its pipeline, for translation to run."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from nmt.config.data import DataSettings
from nmt.errors import UserError
from nmt.files.atomic import write_bytes
from nmt.files.stored import check_format, damaged
from nmt.languages import spaces_words
from nmt.text.cleaning import Cleaner
from nmt.text.conventions import Conventions
from nmt.text.memo import Memo
from nmt.text.subwords import Subwords
from nmt.text.units import UNITS
from nmt.text.words import Segmenter

FORMAT = 1
MANIFEST = "pipeline.json"


def sentence_prefix(language: str) -> str:
    """What goes before a sentence, so that its first word has the pieces that it has elsewhere."""
    return " " if spaces_words(language) else ""


class Side:
    """The source or the target half of a pipeline."""

    def __init__(
        self, cleaner: Cleaner, segmenter: Segmenter, subwords: Subwords, stretch: int = 1
    ) -> None:
        """`stretch` is the tokens of an average word, for units that spell words out."""
        self.stretch = stretch
        self.cleaner = cleaner
        self.segmenter = segmenter
        self.subwords = subwords
        self.language = segmenter.language
        self.vocab_size = len(subwords.pieces)
        self.prefix = sentence_prefix(self.language)
        self.encode_word = Memo(subwords.encode).__getitem__
        self._chunk_ids = Memo(lambda chunk: self.encode_words(segmenter.words_after_space(chunk)))

    def __reduce__(self) -> tuple[type, tuple[Cleaner, Segmenter, Subwords, int]]:
        return Side, (self.cleaner, self.segmenter, self.subwords, self.stretch)

    def clean(self, text: str) -> str:
        """Blank only if the text shows nothing: a line that is just `(Applause)` is kept."""
        cleaned = self.cleaner(text)
        return cleaned if cleaned.strip() else self.cleaner.keeping_words(text)

    def words(self, text: str) -> list[str]:
        return self.segmenter(text)

    def encode(self, text: str) -> list[int]:
        """The ids of cleaned text, with no start or end token."""
        if self.prefix and text:
            chunk_ids = self._chunk_ids
            return [id_ for chunk in text.split(" ") for id_ in chunk_ids[chunk]]
        return self.encode_words(self.words(text))

    def encode_words(self, words: Iterable[str]) -> list[int]:
        encode_word = self.encode_word
        return [id_ for word in words for id_ in encode_word(word)]

    def is_common(self, word: str) -> bool:
        return self.subwords.knows(self.prefix + word)

    def knows(self, text: str) -> bool:
        """Whether training saw each word of the text often."""
        return all(map(self.subwords.knows, self.words(self.prefix + text)))

    def decode(self, ids: Iterable[int]) -> str:
        return self.subwords.decode(ids).removeprefix(self.prefix)

    def pieces(self, ids: Sequence[int]) -> list[str]:
        return [self.subwords.pieces[id_] for id_ in ids]


@dataclass(frozen=True)
class Pipeline:
    settings: DataSettings
    source: Side
    target: Side
    conventions: Conventions
    # Search's limit on the output is multiplied by this, as characters after words need.
    length_stretch: int = 1
    # From source words to what replaces the unknown words of a target in word units.
    translations: Mapping[str, str] = field(default_factory=dict)

    @property
    def max_lengths(self) -> tuple[int, int]:
        """The most tokens in the source and in the target of a training pair."""
        limit = self.settings.max_length
        return limit * self.source.stretch, limit * self.target.stretch

    def describe_limits(self) -> str:
        source, target = self.max_lengths
        return f"{source} tokens" if source == target else f"{source} and {target} tokens"

    def digest(self) -> str:
        return hashlib.sha256(self._manifest()).hexdigest()

    def save(self, folder: Path) -> None:
        for name, units in (("source", self.source.subwords), ("target", self.target.subwords)):
            write_bytes(folder / f"{name}.{units.suffix}", units.model)
        write_bytes(folder / MANIFEST, self._manifest())

    def _manifest(self) -> bytes:
        manifest = {
            "format": FORMAT,
            "settings": self.settings.portable().model_dump(mode="json"),
            "conventions": self.conventions._asdict(),
            "length_stretch": self.length_stretch,
            "translations": self.translations,
        }
        for name, side in (("source", self.source), ("target", self.target)):
            manifest[name] = {
                "sha256": hashlib.sha256(side.subwords.model).hexdigest(),
                "segmented": side.cleaner.segmented,
                "exceptions": side.segmenter.exceptions,
                "dictionary": side.segmenter.dictionary,
                "stretch": side.stretch,
            }
        return json.dumps(manifest, ensure_ascii=False).encode()

    @classmethod
    def load(cls, folder: Path) -> "Pipeline":
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            check_format(folder / MANIFEST, manifest["format"], FORMAT)
            settings = DataSettings.model_validate(manifest["settings"])
            return cls(
                settings,
                _load_side(folder, "source", manifest["source"], settings),
                _load_side(folder, "target", manifest["target"], settings),
                TypeAdapter(Conventions).validate_python(manifest["conventions"]),
                int(manifest.get("length_stretch", 1)),
                dict(manifest.get("translations", {})),
            )
        except OSError as error:
            raise UserError(
                f"Cannot read {error.filename}: {error.strerror}. "
                "Name a folder that `nmt train` or `nmt prepare` made."
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
            raise damaged(folder / MANIFEST) from error


def _load_side(folder: Path, name: str, stored: dict[str, Any], settings: DataSettings) -> Side:
    is_source = name == "source"
    units = UNITS[settings.source_units if is_source else settings.target_units]
    path = folder / f"{name}.{units.suffix}"
    model = path.read_bytes()
    # sentencepiece accepts a model that was cut short, and gives other ids.
    if hashlib.sha256(model).hexdigest() != stored["sha256"]:
        raise damaged(path)
    language = settings.src if is_source else settings.tgt
    dictionary = dict(stored.get("dictionary", {}))
    segmenter = Segmenter(language, stored["exceptions"], settings.segmenter, dictionary)
    cleaner = Cleaner(settings.clean, language, is_source, stored["segmented"])
    return Side(cleaner, segmenter, units(model), int(stored.get("stretch", 1)))
