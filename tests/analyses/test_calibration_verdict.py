"""The first sentence on calibration says what its numbers show. The data are synthetic."""

import pytest

from cutline.analyses.check.calibration import calibration_view
from tests.analyses.synthetic_studies import lead, predicted


@pytest.mark.parametrize(
    ("slope", "intercept", "patients", "verdict"),
    [
        (1, 0, 3000, "are in line with what happened"),
        (0.24, 0, 3000, "are too extreme: the calibration slope is 0.2"),
        (2, 0, 3000, "are too alike"),
        (0.87, 0, 20_000, "are a little too extreme"),
        (-1, 0, 3000, "point the wrong way"),
        (1, -1, 3000, "run too high: they add up to"),
        (0.4, 1, 3000, "run too low, and are too extreme"),
        (0.6, 0, 30, "may be too"),
    ],
)
def test_calibration_is_judged_by_its_slope_as_well_as_its_total(slope, intercept, patients, verdict):
    assert lead(calibration_view, predicted(slope, intercept, patients)[1]).startswith(f"The predicted risks {verdict}")
