"""Scores a model with and without a glossary of rare terms that the test set's references use."""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.tables import markdown
from nmt.corpus.lexicon import learn_lexicon
from nmt.corpus.read import read_pairs
from nmt.evaluation.metrics import bleu
from nmt.evaluation.terms import score_terms
from nmt.glossary import Glossary
from nmt.search.beam import SearchSettings
from nmt.text.document import encode_line
from nmt.text.pipeline import Pipeline
from nmt.translator import Translator

Pairs = list[tuple[str, str]]


def aligned_terms(pipeline: Pipeline, pairs: Pairs) -> Glossary:
    """For a corpus that has no glossary: the terms that word alignment finds in it."""
    source, target = pipeline.source, pipeline.target
    words = [(source.words(source.clean(a)), target.words(target.clean(b))) for a, b in pairs]
    entries = [
        ("".join(term.source).strip(), "".join(term.targets[0]).strip())
        for terms in learn_lexicon(words, source.language, target.language).values()
        for term in terms
    ]
    return Glossary(entries, source.language, target.language)


def rare_and_used(glossary: Glossary, train: Pairs, test: Pairs, rare: int) -> Glossary:
    """The entries that every matching reference uses, and training has at most `rare` times."""
    uses = defaultdict(list)
    for source, reference in test:
        for term, is_used in glossary.check_terms(source, reference):
            uses[term].append(is_used)
    seen = "\n".join(source for source, _ in train).lower()
    entries = {
        term: glossary.targets[term]
        for term, used in uses.items()
        if all(used) and len(re.findall(rf"\b{re.escape(term.lower())}\b", seen)) <= rare
    }
    return Glossary(entries, glossary.src, glossary.tgt)


def compare(translator: Translator, glossary: Glossary, test: Pairs) -> str:
    held = [pair for pair in test if glossary.check_terms(*pair)]
    sources, references = map(list, zip(*held, strict=True))
    rows = []
    for mode in ("none", "strict", "hints"):
        options = {} if mode == "none" else {"glossary": glossary, "glossary_mode": mode}
        results = translator.translate(sources, 5, **options)
        texts = [result.text for result in results]
        terms = score_terms(glossary, sources, texts)
        score = bleu(texts, [references], glossary.tgt)
        rows.append([mode, f"{score:.1f}", f"{terms.term_rate:.1f}%"])
    table = markdown(["glossary", "BLEU", "terms in the output"], rows)
    beam, greedy = (placed_unaided(translator, glossary, sources, width) for width in (5, 1))
    return (
        f"{table}\n\n{terms.terms} terms in {len(held)} lines. "
        f"Placed unaided: {beam:.1%} with beam 5, {greedy:.1%} greedily."
    )


def placed_unaided(
    translator: Translator, glossary: Glossary, sources: list[str], beam: int
) -> float:
    """The share of terms in sentences whose every slot is written before the model wants to end,
    when search gives no reward for a slot."""
    lines = [encode_line(translator.pipeline, source, glossary.find) for source in sources]
    segments = [segment for line in lines for segment in line if segment.ids]
    settings = SearchSettings(beam, prune=True, slot_charge=0)
    found = translator.engine.search([segment.ids for segment in segments], settings)
    counts = [sum(span.kind == "term" for span in segment.spans) for segment in segments]
    return sum(n for n, [best] in zip(counts, found, strict=True) if not best.forced) / sum(counts)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.terms", description=__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--train", nargs="+", required=True, help="what the model was trained on")
    parser.add_argument("--test", required=True)
    terms = parser.add_mutually_exclusive_group(required=True)
    terms.add_argument("--glossary", type=Path)
    terms.add_argument("--align", help="a corpus to align, with the test set, for a glossary")
    parser.add_argument("--rare", type=int, default=5, help="most occurrences in training")
    args = parser.parse_args()

    translator = Translator.load(args.model)
    src, tgt = translator.pipeline.source.language, translator.pipeline.target.language

    def pairs(*corpora: str) -> Pairs:
        return [pair[:2] for corpus in corpora for pair in read_pairs(corpus, src, tgt)]

    test = pairs(args.test)
    if args.glossary:
        glossary = Glossary.load(args.glossary, src, tgt)
    else:
        glossary = aligned_terms(translator.pipeline, pairs(args.test, args.align))
    print(compare(translator, rare_and_used(glossary, pairs(*args.train), test, args.rare), test))


if __name__ == "__main__":
    main()
