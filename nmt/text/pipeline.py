"""Raw text to ids and back. A model folder stores its pipeline, for translation to run."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from nmt.config.data import DataSettings
from nmt.errors import UserError
from nmt.files.atomic import write_bytes, write_text
from nmt.languages import spaces_words
from nmt.text.cleaning import Cleaner
from nmt.text.conventions import Conventions
from nmt.text.memo import Memo
from nmt.text.subwords import Subwords
from nmt.text.words import Segmenter

FORMAT = 1
MANIFEST = "pipeline.json"


def sentence_prefix(language: str) -> str:
    """What goes before a sentence, so that its first word has the pieces that it has elsewhere."""
    return " " if spaces_words(language) else ""


class Side:
    """The source or the target half of a pipeline."""

    def __init__(self, cleaner: Cleaner, segmenter: Segmenter, subwords: Subwords) -> None:
        self.cleaner = cleaner
        self.segmenter = segmenter
        self.subwords = subwords
        self.language = segmenter.language
        self.vocab_size = len(subwords.pieces)
        self.prefix = sentence_prefix(self.language)
        self.encode_word = Memo(subwords.encode).__getitem__
        self._chunk_ids = Memo(lambda chunk: self.encode_words(segmenter.words_after_space(chunk)))

    def __reduce__(self) -> tuple[type, tuple[Cleaner, Segmenter, Subwords]]:
        return Side, (self.cleaner, self.segmenter, self.subwords)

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

    def save(self, folder: Path) -> None:
        manifest = {
            "format": FORMAT,
            "settings": self.settings.portable().model_dump(mode="json"),
            "conventions": self.conventions._asdict(),
        }
        for name, side in (("source", self.source), ("target", self.target)):
            write_bytes(folder / f"{name}.spm", side.subwords.model)
            manifest[name] = {
                "sha256": hashlib.sha256(side.subwords.model).hexdigest(),
                "segmented": side.cleaner.segmented,
                "exceptions": side.segmenter.exceptions,
            }
        write_text(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False))

    @classmethod
    def load(cls, folder: Path) -> "Pipeline":
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise UserError(
                    f"{folder / MANIFEST} has format {manifest['format']!r}, and this version of "
                    f"nmt reads format {FORMAT}. Use the version that wrote it."
                )
            settings = DataSettings.model_validate(manifest["settings"])
            source = _load_side(folder, "source", manifest, settings)
            target = _load_side(folder, "target", manifest, settings)
            conventions = TypeAdapter(Conventions).validate_python(manifest["conventions"])
            return cls(settings, source, target, conventions)
        except OSError as error:
            raise UserError(
                f"Cannot read {error.filename}: {error.strerror}. "
                "Name a folder that `nmt train` or `nmt prepare` made."
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
            raise _damaged(folder / MANIFEST) from error


def _load_side(folder: Path, name: str, manifest: dict, settings: DataSettings) -> Side:
    path = folder / f"{name}.spm"
    model = path.read_bytes()
    # sentencepiece accepts a model that was cut short, and gives other ids.
    if hashlib.sha256(model).hexdigest() != manifest[name]["sha256"]:
        raise _damaged(path)
    is_source = name == "source"
    language = settings.src if is_source else settings.tgt
    segmenter = Segmenter(language, manifest[name]["exceptions"])
    cleaner = Cleaner(settings.clean, language, is_source, manifest[name]["segmented"])
    return Side(cleaner, segmenter, Subwords(model))


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged. Restore the folder from a copy, or make it again.")
