"""How questions about a few words were answered: analogies, likeness, and tables of their counts."""

from lexiscope_engine.analysis.analogies.analogy import Answer, RankedAnswer, Scoring
from lexiscope_engine.analysis.analogies.formula import Formula
from lexiscope_engine.analysis.analogies.offsets import CANDIDATES, SEARCHED, Relation
from lexiscope_engine.analysis.tables.ratios import Contrast
from lexiscope_engine.analysis.tables.weights import Table, Weights
from lexiscope_engine.analysis.words.similarity import Pair, Similarities
from lexiscope_engine.counts.weighting import TF_FORMULAS
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.models import program
from lexiscope_engine.wording import counted, listed, quoted


def about_analogy(formula: Formula, scoring: Scoring, answers: list[RankedAnswer]) -> str:
    how = {
        "additive": "its cosine with that sum of unit vectors, or 3CosAdd [Mikolov, Yih and Zweig (2013)]",
        "multiplicative": "the product of its cosines with the added words, divided by that with the others, "
        "or 3CosMul [Levy and Goldberg (2014)]",
    }[scoring]
    parts = [f"To solve {formula}, we scored every word by {how}."]
    if best := next((answer for answer in answers if not answer.given), None):
        parts.append(
            f"The best new word was “{best.word}” ({best.score:.2f}), at rank {best.rank:,} with the "
            "formula’s own words counted."
        )
    return " ".join([*parts, "The figure is a linear projection, by PCA."])


def about_pairs(model: Embedding, relation: Relation) -> str:
    examples = [f"{each.first} : {each.second}" for each in relation.offsets if each.example]
    found = counted(len(relation.offsets) - len(examples), "pair")
    return (
        f"We took the arrow between the unit vectors of each of {quoted(examples)}, and paired each of the "
        f"{counted(min(len(model), SEARCHED), 'most frequent word')} with up to {CANDIDATES} of its nearest "
        "neighbours. A pair’s agreement is the cosine of its arrow with the mean direction of the examples; "
        f"an example is compared with the others only. We kept {found}, "
        "ranked by squared agreement times the cosine of the two words, with words like the examples marked "
        "up and rare words marked down. The figure’s "
        "horizontal axis is the mean direction, so it makes the arrows look more parallel than they are."
    )


def about_odd_one_out(answers: list[Answer]) -> str:
    odd, runner_up = answers[:2]
    return (
        f"We ranked them by each word’s mean cosine with the others. The lowest was “{odd.word}” "
        f"({odd.score:.2f}), and the next “{runner_up.word}” ({runner_up.score:.2f})."
    )


def about_pair(pair: Pair, listed: bool = True) -> str:
    (a, b), (forth, back) = pair.words, pair.ranks
    ranks = f" “{b}” is neighbour {forth:,} of “{a}”, and “{a}” is neighbour {back:,} of “{b}”." * (a != b)
    shared = {
        "columns": "the columns of the model that add most to the cosine",
        "text": f"the words typical of both in the corpus, within {_window(pair.window or 0)}",
        "neighbours": "the words with the highest cosine to the further of the two",
    }[pair.basis]
    sharing = f" As what they share, we listed {shared}." * listed
    return f"The cosine of “{a}” and “{b}” is {pair.angle.cosine:.3f}.{ranks}{sharing}"


def about_similarities(result: Similarities, clustered: bool) -> str:
    order = ", and ordered them by average-linkage clustering" * (clustered and len(result.words) > 2)
    return f"We took the cosine of every two of {quoted(result.words)}{order}."


def about_table(table: Table, weights: Weights) -> str:
    counted_in, column = (
        ("in each document", "document")
        if table.by_document
        else (f"within {_window(table.window)}", "context")
    )
    smoothed = (
        f", with {column} counts raised to {weights.smoothing:g} [Levy, Goldberg and Dagan (2015)]"
        if weights.smoothing != 1
        else ""
    )
    pmi = f"pointwise mutual information in bits [Church and Hanks (1990)]{smoothed}"
    cells = {
        "count": "raw counts",
        "joint": f"the joint probability of word and {column}",
        "conditional": f"the probability of the {column}, given the word",
        "tfidf": about_tfidf(table.documents, weights.tf),
        "pmi": pmi,
        "ppmi": f"positive {pmi}",
    }[weights.measure]
    whole = " They are computed from the whole matrix, not from the part shown." * (
        weights.measure != "count"
    )
    shape = listed([counted(len(table.words), "word"), counted(len(table.columns), column)])
    return (
        f"In {program()}, we counted words {counted_in}. The table shows {shape}. Its cells hold "
        f"{cells}.{whole}"
    )


def about_tfidf(documents: int, tf: str = TF_FORMULAS[0]) -> str:
    return f"tf-idf [Spärck Jones (1972)], with tf = {tf} and idf = log10({documents} / df)"


def about_contrast(result: Contrast, window: int) -> str:
    (a, b), (of_a, of_b) = result.words, result.totals
    return (
        f"In {program()}, we counted the words within {_window(window)} of “{a}” ({of_a:,.0f} in all) and of "
        f"“{b}” ({of_b:,.0f}), and took the ratio P(x | {a}) / P(x | {b}) for each context x [Pennington, "
        "Socher and Manning (2014)]. A context was said to favour a word if it met it more than once and the "
        "95% Wald interval of the log ratio, with 0.5 added to each count, excluded 0. This treats tokens as "
        "independent, and is not corrected for the number of contexts."
    )


def _window(size: int) -> str:
    return f"a window of {counted(size, 'word')} on each side"
