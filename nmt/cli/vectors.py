"""`nmt vectors`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from nmt.cli import options
from nmt.cli.console import printable, tell
from nmt.cli.options import option
from nmt.cli.prepare import data_flags
from nmt.errors import UserError
from nmt.limits import MAX_VECTOR_WIDTH

if TYPE_CHECKING:
    from nmt.config.data import DataSettings
    from nmt.vectors.space import Vectors

Analogy = tuple[str, str, str]


def vectors(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Vectors to explore, in place of training.")
    ] = None,
    near: Annotated[
        list[str] | None, option("--near", "WORD", "List this word's neighbours. Repeatable.")
    ] = None,
    analogy: Annotated[
        Analogy | None, option("--analogy", "A B C", "List what is to C as B is to A.")
    ] = None,
    count: Annotated[int, option("--count", "N", "Words in each list.", min=1, max=100)] = 10,
    map_file: Annotated[
        Path | None, option("--map", "FILE", "Draw the listed words, or the commonest, as SVG.")
    ] = None,
    out: Annotated[Path | None, option("--out", "FILE", "Train vectors, and save them.")] = None,
    lang: Annotated[str | None, option("--lang", "LANG", "The language of the vectors.")] = None,
    texts: Annotated[
        list[Path] | None, option("--text", "FILE", "Untranslated text to learn from. Repeatable.")
    ] = None,
    method: Annotated[
        Literal["skipgram", "cbow", "fasttext", "svd"],
        Option("--method", help="word2vec's two, fastText, or co-occurrence counts with SVD."),
    ] = "skipgram",
    size: Annotated[
        int, option("--size", "N", "Numbers in a vector.", min=2, max=MAX_VECTOR_WIDTH)
    ] = 100,
    window: Annotated[int, option("--window", "N", "Context on each side.", min=1, max=100)] = 5,
    min_count: Annotated[int, option("--min-count", "N", "Leave out rarer words.", min=1)] = 3,
    epochs: Annotated[
        int | None, option("--epochs", "N", "Passes. 5 to 50 by the text's size.", min=1)
    ] = None,
    seed: Annotated[int, option("--seed", "N", "The random seed.", min=0, max=2**31)] = 1,
    data: options.Data = None,
    config: options.ConfigFile = None,
    assignments: options.Set = None,
    train: options.Train = None,
    dev: options.Dev = None,
    test: options.Test = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
) -> None:
    """Train word vectors, list neighbours and analogies, and draw a map."""
    from nmt.files.folders import refuse_overwrite
    from nmt.vectors.files import read_vectors, write_vectors

    near, texts = near or [], texts or []
    if file:
        if out or texts or data or config or train:
            raise UserError(f"Explore {file}, or train new vectors, but not both at once.")
        if map_file:
            refuse_overwrite(map_file, [file])
        space = read_vectors(file, [*near, *(analogy or ())], language=lang or "zh")
    else:
        if not (out and lang and (texts or data or config or train)):
            raise UserError(
                "To train vectors, give --lang, --out, and one of --train, --data, --config or "
                "--text. To explore some, name their file."
            )
        from nmt.vectors.learning import Recipe, learn_vectors
        from nmt.vectors.text import gather_text

        flags = data_flags(train, dev, test, src, tgt, encoding, columns)
        settings, inputs = _settings(data, config, flags, assignments or [])
        for output in filter(None, (out, map_file)):
            refuse_overwrite(output, [*inputs, *texts])
        if map_file and map_file.resolve() == out.resolve():
            raise UserError(f"--out and --map are both {out}. Choose another name.")
        text = gather_text(settings, lang, data, texts)
        tell(f"Learning from {len(text.ids):,} words.")
        space = learn_vectors(text, lang, Recipe(method, size, window, min_count, epochs, seed))
        write_vectors(out, space)
    tell(f"{file or out}: {len(space.words):,} words, {space.matrix.shape[1]} numbers each.")
    _explore(space, near, analogy, count, map_file)


def _settings(
    data: Path | None, config: Path | None, flags: dict[str, object], assignments: list[str]
) -> tuple["DataSettings", list[Path]]:
    """The settings for cleaning and segmenting, and the files that they come from or name."""
    from nmt.config.load import load_config
    from nmt.corpus.prepare import input_files
    from nmt.corpus.prepared import PreparedData

    if not data:
        settings = load_config(config, flags, assignments).data
        return settings, [*input_files(settings), *filter(None, [config])]
    encoding = flags.pop("data.encoding")  # which can only mean that of --text
    if config or assignments or any(flags.values()):
        raise UserError("Give --data, or a corpus with its settings, but not both.")
    settings = PreparedData.load(data).settings
    return settings.model_copy(update={"encoding": encoding}), list(data.iterdir())


def _explore(
    space: "Vectors", near: list[str], analogy: Analogy | None, count: int, map_file: Path | None
) -> None:
    from nmt.files.atomic import write_text
    from nmt.vectors.map import MAX_WORDS, common_words, map_svg

    for word in (*near, *(analogy or ())):
        if space.row(word) is None:
            raise UserError(f"There is no vector for {word!r}. Try a commoner or shorter word.")
    lists = [
        (f"Nearest to {word}", [word], found)
        for word, found in zip(near, space.nearest(near, count), strict=True)
    ]
    if analogy:
        title = "{} is to {} as {} is to".format(*analogy)
        lists.append((title, [*analogy], space.analogy(*analogy, count)))
    for title, _, found in lists:
        print(
            printable("\n".join([title, *(f"  {cosine:6.3f}  {word}" for word, cosine in found)]))
        )
    if map_file:
        room = MAX_WORDS // max(len(lists), 1)
        groups = [[*asked, *(word for word, _ in found[:room])] for _, asked, found in lists]
        write_text(map_file, map_svg(space, groups or [common_words(space)]))
        tell(f"The map is in {map_file}.")
