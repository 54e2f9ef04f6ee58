"""How a word's senses were found in a corpus, corrected and counted."""

from lexiscope_engine.analysis.change.sense_count import MOST_SENSES, most_likeness
from lexiscope_engine.analysis.change.senses import COLLOCATE_REACH, WordSenses
from lexiscope_engine.analysis.change.slices import FEWEST_WITNESSES, Slicing
from lexiscope_engine.analysis.change.word_uses import ENCODED, STUDIED, Uses
from lexiscope_engine.analysis.senses.induction import NEAREST_SHARE
from lexiscope_engine.curation.selecting import about_conditions
from lexiscope_engine.paragraphs.change import about_use_vectors
from lexiscope_engine.paragraphs.senses import about_encoder
from lexiscope_engine.wording import counted, listed


def about_word_senses(
    found: WordSenses, slicing: Slicing, among: str = "", vectors_told: bool = False
) -> str:
    return f"{about_finding(found.uses, vectors_told)} {about_outcome(found)} {about_shares(slicing, among)}"


def about_finding(uses: Uses, vectors_told: bool = False) -> str:
    """Describe the method. If the paragraph has `vectors_told` already, they are not described again."""
    if uses.encoder:
        drawn = (
            f"To find senses, we read up to {ENCODED} uses of a word, drawn without regard to their dates, "
            f"with the last layer of {about_encoder(uses.encoder)}, each dimension standardised over uses of "
            "other words. Only these uses were counted."
        )
    else:
        vectors = "" if vectors_told and not uses.space.model else f"{about_use_vectors(uses.space)} "
        guessed = (
            " We added the sum of its sentence’s words in the vectors “english”, and a small network’s guess "
            "at the word from that sentence."
        )
        drawn = (
            f"{vectors}To find senses, we drew up to {STUDIED:,} uses of a word without regard to their "
            "dates, from dated documents if these had enough."
            f"{guessed * uses.sense_space.guessed} Each part of a use’s vector was partly whitened."
        )
    halves = (
        " Failing that, we kept the two clusters of spherical k-means if they lay apart and had different "
        "stand-ins."
    )
    return (
        f"{drawn} We split the uses into up to {MOST_SENSES} senses by spectral clustering of each one’s "
        f"nearest {NEAREST_SHARE:.0%} [compare Schütze (1998)], keeping the finest split in which the cosine "
        f"between any two senses was under {most_likeness(uses)} (less for more than two, and leaving out "
        f"the construction).{halves * (not uses.borrowed)} Every use then went to the nearest sense. "
        "A sense’s stand-ins are the words "
        "whose mean use lies nearest to its own [compare Khodak et al. (2018)], and its collocates have the "
        f"highest local mutual information within {COLLOCATE_REACH} words."
    )


def about_outcome(found: WordSenses) -> str:
    """Say what was found, and every correction."""
    senses = listed([f"“{each.name}” ({each.uses:,})" for each in found])
    outcome = f"{counted(len(found.labels), 'use')} fell into {counted(len(found), 'sense')}: {senses}."
    if not (steps := found.corrections.steps):
        return f"Of “{found.word}”, {outcome}"
    followed = " Other uses were then reassigned by k-means around the sentences that we had placed."
    return (
        f"We corrected the senses of “{found.word}” by hand: we {listed(steps)}."
        f"{followed * bool(found.corrections.placed)} In the end, its {outcome}"
    )


def about_shares(slicing: Slicing, among: str = "") -> str:
    many = slicing.witnesses().noun[1]
    limited = f" We counted only documents {about_conditions([among])}." if among else ""
    unheld = f" The shares do not hold {slicing.control} constant." * bool(slicing.control)
    return (
        f"Shares have 95% intervals after Wilson (1927), with the sample size reduced by a jackknife over "
        f"{many} [compare Korn and Graubard (1998)], where {FEWEST_WITNESSES} or more use the word. The "
        f"intervals take the senses as given.{limited}{unheld}"
    )
