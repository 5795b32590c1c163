"""The first sentence on calibration says what its numbers show. The data are synthetic."""

import re

import pytest

from cutline.analyses.check.calibration import calibration_view
from tests.analyses.synthetic_studies import lead, predicted


@pytest.mark.parametrize(
    ("slope", "intercept", "patients", "verdict"),
    [
        (1, 0, 3000, "are about right overall"),
        (0.24, 0, 3000, "are too extreme: the calibration slope is 0.2"),
        (2, 0, 3000, "are too close to the average"),
        (0.87, 0, 20_000, "are a little too extreme"),
        (-1, 0, 3000, "point the wrong way"),
        (1, -1, 3000, "run too high: they predict"),
        (0.4, 1, 3000, "run too low: .* In addition, they are too extreme"),
        (0.6, 0, 30, "may be too"),
    ],
)
def test_calibration_is_judged_by_its_slope_as_well_as_its_total(slope, intercept, patients, verdict):
    assert re.match(f"The predicted risks {verdict}", lead(calibration_view, predicted(slope, intercept, patients)[1]))
