"""Pairs from records whose texts have names: JSON keys, or the language codes of TMX."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from nmt.corpus.columns import choose_columns, given_columns
from nmt.corpus.labels import naming, read_label
from nmt.corpus.scripts import Scripts
from nmt.corpus.tables import MAX_COLUMNS, RawPair, take_head
from nmt.errors import UserError
from nmt.files.records import Record


def json_pairs(
    name: object, records: Iterator[Record], scripts: Scripts, columns: str | None
) -> Iterator[RawPair]:
    head = take_head(records, lambda record: sum(map(len, record[1].values())))
    keys = list(dict.fromkeys(key for _, texts in head for key in texts))[:MAX_COLUMNS]
    if not keys:
        return
    if columns:
        source, target = given_columns(name, columns, keys, len(keys))
    else:
        sample = [[texts.get(key, "").strip() for key in keys] for _, texts in head]
        source, target = choose_columns(name, keys, sample, scripts)
        order = scripts.are_reversed((row[source], row[target]) for row in sample)
        if (
            scripts.differ
            and order is None
            and not any(read_label(keys[source], scripts.languages))
        ):
            src, tgt = scripts.languages
            raise UserError(
                f'{name} has no keys for {src} and {tgt}. Write each pair as {{"{src}": ..., '
                f'"{tgt}": ...}}, or name the keys with --columns.'
            )
    for line, texts in chain(head, records):
        pair = texts.get(keys[source]), texts.get(keys[target])
        if texts and pair == (None, None):
            raise UserError(
                f"{name}, line {line}: no key {keys[source]!r} or {keys[target]!r}. "
                "Give every record the same keys."
            )
        yield pair[0] or "", pair[1] or "", line


def tmx_pairs(name: object, units: Iterator[Record], scripts: Scripts) -> Iterator[RawPair]:
    """Units may differ in their codes, such as en-US and en-GB, so each is looked at afresh."""

    @lru_cache(maxsize=256)
    def wanted(codes: tuple[str, ...]) -> list[str | None]:
        labels = [read_label(code, scripts.languages) for code in codes]
        places = [naming(labels, language) for language in scripts.languages]
        if places[0] == places[1]:  # two varieties of one language
            exact = [code.lower() for code in codes]
            asked = [language.lower().replace("_", "-") for language in scripts.languages]
            places = [[exact.index(code)] if code in exact else [] for code in asked]
        return [codes[found[0]] if found else None for found in places]

    seen: set[str] = set()
    any_whole = False
    for line, texts in units:
        source, target = (texts[code] if code else "" for code in wanted(tuple(texts)))
        any_whole = any_whole or bool(source and target)
        if not any_whole:
            seen.update(texts)
        yield source, target, line
    if not any_whole:
        raise UserError(
            f"{name} has no unit in both {' and '.join(scripts.languages)}. Its languages are: "
            f"{', '.join(sorted(seen)) or 'none'}. Give two of them as --src and --tgt."
        )
