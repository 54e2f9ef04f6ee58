"""The old home of `curation.periods`."""

from lexiscope_engine.curation.periods import MOST_SLICES as MOST_SLICES
from lexiscope_engine.curation.periods import Period as Period
from lexiscope_engine.curation.periods import Timeline as Timeline
from lexiscope_engine.curation.periods import check_count as check_count
from lexiscope_engine.curation.periods import days_of as days_of
from lexiscope_engine.curation.periods import in_years as in_years
from lexiscope_engine.curation.periods import steps_of as steps_of
from lexiscope_engine.curation.periods import timeline as timeline
