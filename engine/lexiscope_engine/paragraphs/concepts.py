"""How collocates and keywords were counted, and how concepts were tracked.

Each follows the sentences on the corpus and its slices.
"""

from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.discourse.a_la_carte import FITTED_USES, FITTED_WORDS, WINDOW
from lexiscope_engine.analysis.discourse.collocates import fewest_meetings
from lexiscope_engine.analysis.discourse.concepts import Concept
from lexiscope_engine.analysis.discourse.courses import Course, Courses
from lexiscope_engine.analysis.discourse.jackknife import FEWEST_USES
from lexiscope_engine.analysis.discourse.keywords import LEAST_LIKELIHOOD, ORDERS
from lexiscope_engine.analysis.discourse.pooling import MOST_LEFT_OUT
from lexiscope_engine.analysis.texts.windows import Span
from lexiscope_engine.paragraphs.models import about_recipe
from lexiscope_engine.wording import counted, listed, probability, quoted

_MEASURES = {"logdice": "logDice [Rychlý (2008)]", "likelihood": "log-likelihood [Dunning (1993)]"}


def about_collocates(slicing: Slicing, word: str, span: Span, sort: str = "logdice") -> str:
    (other,) = set(_MEASURES) - {sort}
    return (
        f"In each slice, we counted the words near “{word}” in the same sentence ({span}), and kept those "
        f"met at least {counted(fewest_meetings(slicing.corpus), 'time')}. We ranked them by "
        f"{_MEASURES[sort]}, and also computed {_MEASURES[other]}. The log-likelihood takes tokens as "
        f"independent, so we use it to rank and not to test.{_uncontrolled(slicing)}"
    )


def about_keywords(slicing: Slicing, one_source: bool = False, sort: str = "likelihood") -> str:
    one, many = slicing.witnesses().noun
    lone = (
        f" In slices of {FEWEST_WITNESSES} or more {many}, we left out words with "
        f"over half their uses from one {one}."
    )
    return (
        "The keywords of a slice are the words that are more frequent there than in the other slices "
        f"together, with a log-likelihood [Dunning (1993)] of at least {LEAST_LIKELIHOOD}. The size of the "
        "difference is the log ratio [Hardie (2014)], with ½ in place of a count of 0. We ranked them by "
        f"{ORDERS[sort].lower()}.{lone * (not one_source)}{_uncontrolled(slicing)}"
    )


def _uncontrolled(slicing: Slicing) -> str:
    return f" These counts do not hold {slicing.control} constant." * bool(slicing.control)


def about_frequency(word: str) -> str:
    return f"We counted the uses of “{word}” for each million tokens, in each group or equal span of time."


def about_courses(found: Courses) -> str:
    words = quoted(list(dict.fromkeys(each.words for each in found)), 8)
    concepts = listed([_concept(each) for each in dict.fromkeys(course.concept for course in found)])
    if found.slicing is None or found.space is None:
        return (
            f"Within each model, we took the mean cosine of {words} with {concepts}. There are no intervals."
        )
    slicing, model = found.slicing, found.space.model
    (one, many), own = slicing.witnesses().noun, model.corpus is slicing.corpus and model.recipe
    vectors = (
        f"We trained vectors on the whole corpus. {about_recipe(own)}"
        if own
        else f"We used the vectors of {model.name}."
    )
    held = f" Uses were weighted to the same mix of {slicing.control} on every side." * bool(slicing.control)
    lots = f" (or one of {MOST_LEFT_OUT} lots of them)" * any(
        (point.witnesses or 0) > MOST_LEFT_OUT for each in found for point in each.points
    )
    text = (
        f"{vectors} We embedded each use of {words} à la carte [Khodak et al. (2018); Rodriguez, Spirling "
        f"and Stewart (2023)], as the mean unit vector of up to {WINDOW} words on each side in its sentence, "
        f"times a transform fitted on up to {FITTED_USES} uses of each of up to {FITTED_WORDS:,} words. For "
        f"each slice with at least {FEWEST_USES} uses, we took the mean use’s "
        f"mean cosine with {concepts}.{held} The mean’s length was corrected for noise [after Green, Hobbs, "
        "Avila, Rodriguez, Spirling and Stewart (2025)]. The 95% intervals are Student’s, from a jackknife "
        f"that leaves out one {one}{lots} at a time, with the vectors held fixed. They need "
        f"{FEWEST_WITNESSES} {many}."
    )
    if found.suggested:
        return (
            f"{text} The concepts were picked for differing most between the slices, so we did not test them."
        )
    results = [_result(each) for each in found if each.test]
    if not results:
        return text
    splits = max(each.test.comparisons for each in found if each.test)
    chosen = f" We give the clearest of up to {splits} splits, with Bonferroni’s correction." * (splits > 1)
    tested = "We tested the difference between the pooled sides by the same jackknife."
    return " ".join([text, tested + chosen, *results])


def _concept(concept: Concept) -> str:
    low, high = (quoted(end, 30) for end in concept.ends)
    if low:
        return f"{high or 'nothing'} less that with {low}"
    return high if len(concept.words) == 1 else f"the list of {high}"


def _result(course: Course) -> str:
    assert course.test is not None
    where, *figures, p = course.test[:5]
    difference, low, high = (f"{each:+z.3f}".replace("-", "−") for each in figures)
    return (
        f"For “{course.words}” with “{course.concept.name}”, the difference {where} was {difference} ({low} "
        f"to {high}; p {probability(p)})."
    )
