"""The views of `nmt inspect`, as things that rich can print."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from nmt.corpus.prepared import PreparedData
from nmt.inspection import corpus
from nmt.inspection.parts_of_speech import tag_words
from nmt.inspection.segmenters import segmentations
from nmt.inspection.stages import Stages, padded, stages_of, visible_words
from nmt.inspection.weights import TfIdf
from nmt.languages import is_chinese
from nmt.text.pipeline import Pipeline, Side

_BAR_WIDTH = 20


def sentence_view(
    pipeline: Pipeline, side: Side, sentences: Sequence[str], documents: Sequence[str], origin: str
) -> Iterator[RenderableType]:
    """`documents` are cleaned sentences, from `origin`, in which to count words for TF-IDF."""
    weights = TfIdf([visible_words(side, text) for text in documents])
    rows = []
    for sentence in sentences:
        stages = stages_of(pipeline, side, sentence)
        rows += stages.rows
        yield _heading("Stages")
        yield _stage_table(side, stages)
        if is_chinese(side.language):
            yield _heading("Segmenters")
            yield _grid(segmentations(side.segmenter, stages.cleaned))
        yield _heading(f"Bag of words and TF-IDF, over {len(documents):,} sentences of {origin}")
        yield _table(
            ("word", "count", "sentences", "idf", "tf-idf"),
            (
                (w.word, str(w.times), f"{w.documents:,}", f"{w.idf:.3f}", f"{w.tf_idf:.3f}")
                for w in weights.weigh(stages.words)
            ),
        )
    yield _heading(f"Padded batch, where 0 is {side.subwords.pieces[0]}")
    if len(rows) == 1:
        # Padding shows only beside a sentence of another length.
        others = (row for text in documents for row in stages_of(pipeline, side, text).rows)
        if other := next((row for row in others if 0 < abs(len(row) - len(rows[0])) < 5), None):
            rows.append(other)
            yield _shown(f"The second row is from {origin}: {side.decode(other)}")
    for row in padded(rows):
        yield Text(f"[{', '.join(map(str, row))}]")


def _stage_table(side: Side, stages: Stages) -> Table:
    tags = tag_words(stages.words, side.language)
    lines = [
        ("raw", stages.raw),
        *((f"  after {step}", text) for step, text in stages.changes),
        ("cleaned", stages.cleaned),
        ("words", " | ".join(stages.words)),
        (
            "parts of speech",
            " ".join(map("{}/{}".format, stages.words, tags))
            if tags is not None
            else f"(install a spaCy model for {side.language}: https://spacy.io/models)",
        ),
    ]
    for ids in stages.rows:
        lines += ("subwords", " ".join(side.pieces(ids))), ("ids", " ".join(map(str, ids)))
    return _grid(lines)


def _grid(lines: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for name, text in lines:
        table.add_row(name, _shown(text))
    return table


def corpus_view(data: PreparedData) -> Iterator[RenderableType]:
    summary, sides = data.summary, (data.pipeline.source, data.pipeline.target)
    yield _heading("Sizes")
    yield _table(("split", "pairs"), ((name, f"{size:,}") for name, size in summary.sizes.items()))

    ids = data.train.source, data.train.target
    yield _heading("Training tokens, the end token included")
    yield _table(
        ("side", "vocabulary", "tokens", "mean length", "longest"),
        (
            (side.language, f"{side.vocab_size:,}", f"{n.sum():,}", f"{n.mean():.1f}", str(n.max()))
            for side, n in zip(sides, (each.lengths for each in ids), strict=True)
        ),
    )
    yield _heading("Training sentences by length")
    yield _histogram_table(sides, corpus.length_histogram(*ids))

    yield _heading("Vocabulary coverage: words as one token, as several, with bytes, or unknown")
    coverages = (
        (f"{side.language} {split}", corpus.coverage(side, sentences))
        for side in sides
        for split, sentences in corpus.cleaned_splits(data, side).items()
    )
    yield _table(
        ("text", "words read", "one token", "several", "with bytes", "unknown"),
        ((name, f"{n:,}", *(f"{s:.1%}" for s in shares)) for name, (n, *shares) in coverages),
    )
    yield Text(
        f"\nTruncated to {data.pipeline.describe_limits()}: {summary.truncated:,} training pairs "
        f"({summary.truncated / len(data.train):.1%})."
    )


def _histogram_table(sides: Sequence[Side], bins: list[tuple[range, list[int]]]) -> Table:
    table = _table(("tokens",), ())
    for side in sides:
        table.add_column(side.language, justify="right")
        table.add_column()
    tallest = max(max(counts) for _, counts in bins)
    for lengths, counts in bins:
        cells = ((f"{n:,}", "#" * round(_BAR_WIDTH * n / tallest)) for n in counts)
        table.add_row(f"{lengths[0]}-{lengths[-1]}", *(cell for pair in cells for cell in pair))
    return table


def _heading(title: str) -> Text:
    return Text(f"\n{title}", style="bold")


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    first, *figures = headers
    columns = Column(first, overflow="fold"), *(Column(name, justify="right") for name in figures)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*map(_shown, row))
    return table


def _shown(text: str) -> Text:
    """Invisible characters are spelt out: a student should see what cleaning removes."""
    return Text("".join(each if each.isprintable() else ascii(each)[1:-1] for each in text))
