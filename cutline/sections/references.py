"""The sources of the methods, and the words that call for each."""

import re
from collections.abc import Iterable

STARD = (
    "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting diagnostic "
    "accuracy studies. BMJ 2015;351:h5527."
)
_DELONG = (
    "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver operating "
    "characteristic curves: a nonparametric approach. Biometrics 1988;44:837–45."
)
SOURCES = {
    "STARD 2015": STARD,
    "Youden's index": "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–5.",
    "Wilson's method": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc 1927;22:209–12.",
    "Poisson bound": "Brown LD, Cai TT, DasGupta A. Interval estimation for a binomial proportion. "
    "Stat Sci 2001;16:101–33.",
    "method of variance estimates recovery": "Donner A, Zou GY. Closed-form confidence intervals for functions of the "
    "normal mean and standard deviation. Stat Methods Med Res 2012;21:347–59.",
    "DeLong's interval": _DELONG,
    "DeLong tests": _DELONG,
    "Newcombe's score interval": "Newcombe RG. Confidence intervals for an effect size measure based on the "
    "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559–73.",
    "inverse probability of censoring": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing "
    "time-dependent areas under receiver operating characteristic curves for censored event times with competing "
    "risks. Stat Med 2013;32:5381–97.",
    "clustered by patient": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. "
    "Biometrics 1997;53:567–78.",
    "Clopper-Pearson method": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the "
    "case of the binomial. Biometrika 1934;26:404–13.",
    "Holm's adjustment": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.",
    "McNemar tests": "McNemar Q. Note on the sampling error of the difference between correlated proportions or "
    "percentages. Psychometrika 1947;12:153–7.",
    "Tango's score interval": "Tango T. Equivalence test and confidence interval for the difference in proportions for "
    "the paired-sample design. Stat Med 1998;17:891–908.",
    "Begg and Greenes": "Begg CB, Greenes RA. Assessment of diagnostic tests when disease verification is subject to "
    "selection bias. Biometrics 1983;39:207–15.",
    "logistic calibration intercept and slope": "Van Calster B, McLernon DJ, van Smeden M, et al. "
    "Calibration: the Achilles heel of predictive analytics. BMC Med 2019;17:230.",
    "decision curve analysis": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating "
    "prediction models. Med Decis Making 2006;26:565–74.",
}
_CITING = re.compile("|".join(["“[^”]*”", *map(re.escape, SOURCES)]))  # a user's words are quoted, and cite nothing


def cited(paragraphs: Iterable[str]) -> tuple[list[str], list[str]]:
    """The paragraphs with numbered citations, and the sources in the order of their numbers.

    >>> cited(["“Holm's adjustment” and DeLong's interval", "DeLong tests"])[0]
    ["“Holm's adjustment” and DeLong's interval [1]", 'DeLong tests [1]']
    """
    numbers: dict[str, int] = {}

    def cite(found: re.Match[str]) -> str:
        source = SOURCES.get(found[0])
        return f"{found[0]} [{numbers.setdefault(source, len(numbers) + 1)}]" if source else found[0]

    return [_CITING.sub(cite, paragraph) for paragraph in paragraphs], list(numbers)
