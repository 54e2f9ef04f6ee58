"""The health check: traps that no reader can know of, since they show only in the corpus as a whole."""

from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.health.copies import copied_documents, repeated_text
from lexiscope_engine.curation.health.dates import filled_periods, stray_dates
from lexiscope_engine.curation.health.finding import Finding as Finding
from lexiscope_engine.curation.health.finding import Remedy as Remedy
from lexiscope_engine.curation.health.language import second_language
from lexiscope_engine.curation.health.markup import markup
from lexiscope_engine.curation.health.noise import uneven_noise
from lexiscope_engine.progress import SILENT, Progress

_CHECKS = copied_documents, repeated_text, markup, uneven_noise, second_language, stray_dates, filled_periods


def check_health(corpus: Corpus, progress: Progress = SILENT) -> list[Finding]:
    """Return what looks wrong in a corpus: nothing, if it is clean."""
    findings = []
    for check, share in progress.parts(_CHECKS):
        share.report("Checking the corpus")
        findings.append(check(corpus, share))
    return [finding for finding in findings if finding]


def tell_health(corpus: Corpus, progress: Progress) -> None:
    """Give each finding as a notice, as an import does."""
    for finding in check_health(corpus, progress):
        progress.notice(f"Health check: {finding}")
