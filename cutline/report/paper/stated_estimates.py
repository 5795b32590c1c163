"""An estimate as the text of a paper states it."""

from cutline import metrics as m
from cutline import words
from cutline.document.table_cells import Style


def stated(
    estimate: m.Estimate, style: Style = words.percent, with_fraction: bool = False, p: float | None = None
) -> str:
    """An estimate with its interval, or the reason why it has none, and with any p-value.

    >>> stated(m.Estimate(0.5, 0.3, 0.7, fraction=(10, 20)), with_fraction=True)
    '50.0% (10 of 20; 95% CI 30.0% to 70.0%)'
    >>> stated(m.Estimate(None, note="no events"))
    'undefined (no events)'
    """
    asides = []
    if with_fraction and estimate.fraction:
        asides.append(words.fraction(estimate))
    if estimate.low is not None:
        asides.append(f"95% CI {words.bounds(estimate, style)}")
    elif estimate.note:
        asides.append(estimate.note)
    if p is not None:
        asides.append(words.p_equals(p))
    value = words.maybe(estimate.value, style)
    return f"{value} ({'; '.join(asides)})" if asides else value
