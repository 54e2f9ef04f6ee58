import numpy as np

from lexiscope_engine.compute import spill
from lexiscope_engine.progress import SILENT


def test_items_are_gathered_in_any_order_from_the_stretches_of_a_spilled_array(monkeypatch):
    monkeypatch.setattr(spill, "LARGE_BYTES", 8)
    array = spill.spilled(np.arange(100, dtype=np.uint16) * 3, SILENT)
    assert spill.is_spilled(array)
    assert spill.gather(array, np.array([[99, 0, 50], [-1, 17, 100]])).tolist() == [
        [297, 0, 150],
        [0, 51, 297],
    ]
