"""The methods paragraph of a study of change."""

from lexiscope_engine.analysis.change.context_words import CONSTRUCTION, TOPIC
from lexiscope_engine.analysis.change.firmness import RESAMPLES as DRAWS
from lexiscope_engine.analysis.change.planting import Detection
from lexiscope_engine.analysis.change.ranking import Change, Ranking, Verdict
from lexiscope_engine.analysis.change.scores import BAR, FALSE_DISCOVERY_RATE
from lexiscope_engine.analysis.change.second_opinion import PERMUTATIONS, USES, ContextualChange
from lexiscope_engine.analysis.change.series import ANCHORS, Series
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.change.usage import FEWEST_USES
from lexiscope_engine.analysis.change.use_vectors import REACH, ContextSpace
from lexiscope_engine.curation.witnesses import DOCUMENT, TEXT
from lexiscope_engine.paragraphs.models import about_corpus, about_recipe, program
from lexiscope_engine.paragraphs.senses import about_encoder
from lexiscope_engine.wording import counted, listed


def about_slices(slicing: Slicing) -> str:
    """Describe the corpus, its slices and its witnesses."""
    sizes = zip(slicing.names, slicing.documents.tolist(), slicing.tokens.tolist(), strict=True)
    slices = [
        f"{name} ({counted(documents, 'document')}, {counted(tokens, 'token')})"
        for name, documents, tokens in sizes
    ]
    outside = len(slicing.corpus.selection) - int(slicing.documents.sum())
    rest = f", leaving out the {counted(outside, 'document')} in none of them" if outside else ""
    unit = slicing.witnesses().unit
    joined = (
        "Each document"
        if unit == DOCUMENT
        else "Each text, with its pieces and its near-duplicates [Broder (1997)],"
    )
    if unit not in (DOCUMENT, TEXT):
        joined = f"All documents with one value of “{unit}”, with their near-duplicates [Broder (1997)],"
    taken = f"compared {listed(slices)}" if slices[1:] else "took it whole"
    held = f" We held {slicing.control} constant, by comparing only within its values." * bool(
        slicing.control
    )
    return (
        f"{about_corpus(slicing.corpus)} Using {program()}, we {taken}{rest}. {joined} "
        f"counted as one witness ({slicing.witness_count:,} in all).{held}"
    )


def about_use_vectors(space: ContextSpace) -> str:
    own = "SVD of the whole text’s PPMI"
    topics = f"the vectors “{space.model.name}”" if space.model else own
    return (
        f"Each use of a word was represented by its topic ({REACH} words on each side, in {TOPIC} dimensions "
        f"from {topics}) and its construction (2 words on each side, in {CONSTRUCTION} dimensions from "
        f"{own})."
    )


def change_paragraph(ranking: Ranking) -> str:
    """Describe the slices and the test."""
    return f"{about_slices(ranking.slicing)} {about_test(ranking)}"


def about_test(ranking: Ranking) -> str:
    slicing = ranking.slicing
    split = "some boundary between periods" if slicing.ordered else "some split of one group from the rest"
    return (
        f"{about_use_vectors(ranking.reader.space)} A repeated sentence counted "
        f"once. We tested the {counted(len(ranking.tested), 'word')} with at least {FEWEST_USES} uses and "
        f"{FEWEST_WITNESSES} witnesses on each side of {split} against the reshuffling of witnesses "
        "[Mantel (1967)]; p came from a gamma curve with the statistic’s exact permutation moments. A word "
        f"had to pass a {FALSE_DISCOVERY_RATE:.0%} false discovery rate [Benjamini and Hochberg (1995)], and "
        f"its mean use had to shift {BAR} robust standard deviation more than those of words with as much "
        f"data. By this test, {_changed(ranking)}. Of these, rules that set aside names, fixed phrases, "
        f"spellings, function words and topics left {len(ranking.senses):,} as matters of sense. Firmness is "
        f"the share of {DRAWS} Bayesian bootstrap resamples of the witnesses in which a word still passed "
        "[Rubin (1981)]."
    )


def _changed(ranking: Ranking) -> str:
    changed, verb = ranking.tally()[Verdict.CHANGED], "changed" if ranking.slicing.ordered else "differed"
    return f"{counted(changed, 'word') if changed else 'no word'} {verb}"


def about_distances(series: Series) -> str:
    """Describe the comparison of vector files."""
    return (
        f"Using {program()}, we aligned the vectors {listed(series.names)} by orthogonal Procrustes on up to "
        f"{ANCHORS:,} shared words [Hamilton, Leskovec and Jurafsky (2016)], and compared words by cosine. "
        "Without the texts, no test against chance was possible."
    )


def about_contextual(encoder: str, found: ContextualChange, slicing: Slicing) -> str:
    """Describe an encoder's verdict."""
    figures = "" if found.q is None else f" (score {found.score:.3f}, false discovery rate {found.q:.2g})"
    return (
        f"For a second verdict, we drew up to {USES} uses of “{found.word}” from each slice, from as many "
        f"witnesses as possible, and read them with the last layer of {about_encoder(encoder)}, each "
        "dimension standardised over uses of other words. The score is the mean of two cosine distances: "
        "between the slices’ mean uses, and between their uses pair by pair "
        f"[Giulianelli, Del Tredici and Fernández (2020)]. We tested the second against {PERMUTATIONS:,} "
        f"reshuffles of the witnesses, at a {FALSE_DISCOVERY_RATE:.0%} false discovery rate "
        "[Benjamini and Hochberg (1995)]. A word counted as changed if its excess over the reshuffles was "
        "also an outlier, by Tukey’s rule, among those of ordinary words. "
        f"This verdict was “{found.verdict.said(slicing)}”{figures}."
    )


def about_verdict(change: Change, slicing: Slicing) -> str:
    figures = f" (score {change.score:.1f}, false discovery rate {change.q:.2g})" if change.q >= 0 else ""
    when = f" within {change.when}" if change.when[:1].isdigit() else f" {change.when}".rstrip()
    return f"The verdict on “{change.word}” was “{change.verdict.said(slicing)}”{when}{figures}."


def about_path(series: Series) -> str:
    model = next(model for model in series.models if model is not None)
    if model.recipe is None or series.slicing is None:
        return about_distances(series)
    joined = (
        "matched by context word"
        if model.sparse
        else f"aligned by orthogonal Procrustes on up to {ANCHORS:,} shared words "
        "[Hamilton, Leskovec and Jurafsky (2016)]"
    )
    return (
        f"For its figures, we trained a model on each slice. {about_recipe(model.recipe)} "
        "Neighbours are by cosine within each model. To draw the word’s path, the models were "
        f"{joined}, and laid out by t-SNE."
    )


def about_shuffling(shuffled: Ranking) -> str:
    return f"With the witnesses dealt into the slices at random, {_changed(shuffled)}."


def about_planting(found: Detection) -> str:
    real, chance = found.against_drift.caught, found.against_chance.caught
    return (
        "We also planted changes, by swapping half of a word’s later uses with another’s. The test caught "
        f"{real.sum():,} of {len(real):,} in the real slices, and {chance.sum():,} of {len(chance):,} in "
        "shuffled ones."
    )
