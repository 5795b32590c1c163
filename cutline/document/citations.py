"""The sources of the methods, and sentences that cite them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Reference:
    """A published source, as a list of references prints it."""

    text: str


# Plain words; or words in pieces, with each reference straight after the words that cite it.
Sentence = str | tuple[str | Reference, ...]

STARD = Reference(
    "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting diagnostic"
    " accuracy studies. BMJ 2015;351:h5527."
)
TRIPOD = Reference(
    "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical prediction "
    "models that use regression or machine learning methods. BMJ 2024;385:e078378."
)
FDA = Reference(
    "US Food and Drug Administration. Statistical guidance on reporting results from studies evaluating diagnostic "
    "tests. 2007."
)
CLSI = Reference(
    "Clinical and Laboratory Standards Institute. User protocol for evaluation of qualitative test performance; "
    "approved guideline. 2nd ed. CLSI document EP12-A2. Wayne, PA: CLSI; 2008."
)
LE_CESSIE = Reference(
    "le Cessie S, van Houwelingen JC. Ridge estimators in logistic regression. Appl Stat 1992;41:191–201."
)
EFRON = Reference(
    "Efron B. Estimating the error rate of a prediction rule: improvement on cross-validation. J Am Stat Assoc "
    "1983;78:316–31."
)
NEWCOMBE_DIFFERENCE = Reference(
    "Newcombe RG. Interval estimation for the difference between independent proportions: comparison of eleven "
    "methods. Stat Med 1998;17:873–90."
)
WILLIAMS = Reference(
    "Williams DA. Improved likelihood ratio tests for complete contingency tables. Biometrika 1976;63:33–7."
)
HARTUNG = Reference(
    "Hartung J, Knapp G. A refined method for the meta-analysis of controlled clinical trials with binary outcome. "
    "Stat Med 2001;20:3875–89."
)
KORN = Reference(
    "Korn EL, Graubard BI. Confidence intervals for proportions with small expected number of positive counts "
    "estimated from survey data. Surv Methodol 1998;24:193–201."
)
AALEN = Reference(
    "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains based on censored "
    "observations. Scand J Stat 1978;5:141–50."
)
THOMPSON = Reference(
    "Thompson WR. On confidence ranges for the median and other expectation distributions for populations of unknown "
    "distribution form. Ann Math Stat 1936;7:122–8."
)
YOUDEN = Reference("Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–5.")
WILSON = Reference(
    "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc 1927;22:209–12."
)
BROWN = Reference(
    "Brown LD, Cai TT, DasGupta A. Interval estimation for a binomial proportion. Stat Sci 2001;16:101–33."
)
DONNER = Reference(
    "Donner A, Zou GY. Closed-form confidence intervals for functions of the normal mean and standard deviation. Stat"
    " Methods Med Res 2012;21:347–59."
)
DELONG = Reference(
    "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver operating "
    "characteristic curves: a nonparametric approach. Biometrics 1988;44:837–45."
)
NEWCOMBE = Reference(
    "Newcombe RG. Confidence intervals for an effect size measure based on the Mann-Whitney statistic. Part 2: "
    "asymptotic methods and evaluation. Stat Med 2006;25:559–73."
)
MANN = Reference(
    "Mann HB, Whitney DR. On a test of whether one of two random variables is stochastically larger than the other. Ann"
    " Math Stat 1947;18:50–60."
)
BLANCHE = Reference(
    "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent areas under receiver operating"
    " characteristic curves for censored event times with competing risks. Stat Med 2013;32:5381–97."
)
OBUCHOWSKI = Reference("Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics 1997;53:567–78.")
OBUCHOWSKI_STAGES = Reference(
    "Obuchowski NA. Estimating and comparing diagnostic tests' accuracy when the gold standard is not binary. Acad "
    "Radiol 2005;12:1198–204."
)
CLOPPER = Reference(
    "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the binomial. "
    "Biometrika 1934;26:404–13."
)
HOLM = Reference("Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.")
MCNEMAR = Reference(
    "McNemar Q. Note on the sampling error of the difference between correlated proportions or percentages. "
    "Psychometrika 1947;12:153–7."
)
TANGO = Reference(
    "Tango T. Equivalence test and confidence interval for the difference in proportions for the paired-sample "
    "design. Stat Med 1998;17:891–908."
)
BEGG = Reference(
    "Begg CB, Greenes RA. Assessment of diagnostic tests when disease verification is subject to selection bias. "
    "Biometrics 1983;39:207–15."
)
VAN_CALSTER = Reference(
    "Van Calster B, McLernon DJ, van Smeden M, et al. Calibration: the Achilles heel of predictive analytics. BMC Med"
    " 2019;17:230."
)
STEYERBERG = Reference(
    "Steyerberg EW, Borsboom GJ, van Houwelingen HC, Eijkemans MJ, Habbema JD. Validation and updating of predictive "
    "logistic regression models: a study on sample size and shrinkage. Stat Med 2004;23:2567–86."
)
HIGGINS = Reference(
    "Higgins JP, Thompson SG, Spiegelhalter DJ. A re-evaluation of random-effects meta-analysis. J R Stat Soc Ser A "
    "2009;172:137–59."
)
WONG = Reference(
    "Wong A, Otles E, Donnelly JP, et al. External validation of a widely implemented proprietary sepsis prediction "
    "model in hospitalized patients. JAMA Intern Med 2021;181:1065–70."
)
FAY = Reference(
    "Fay MP, Feuer EJ. Confidence intervals for directly standardized rates: a method based on the gamma distribution. "
    "Stat Med 1997;16:791–801."
)
VICKERS = Reference(
    "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. Med Decis Making"
    " 2006;26:565–74."
)


def with_numbered_citations(paragraphs: Iterable[Iterable[Sentence]]) -> tuple[list[str], list[Reference]]:
    """Each paragraph as text with numbered citations, and the references in the order of their numbers.

    >>> with_numbered_citations([[("Wilson's method", WILSON, " was used."), "So was Holm's."]])[0]
    ["Wilson's method [1] was used. So was Holm's."]
    """
    numbers: dict[Reference, int] = {}

    def written(piece: Sentence | Reference) -> str:
        if isinstance(piece, Reference):
            number = numbers.setdefault(piece, len(numbers) + 1)
            return f" [{number}]"
        if isinstance(piece, tuple):
            return "".join(map(written, piece))
        return piece

    texts = [" ".join(map(written, sentences)) for sentences in paragraphs]
    return texts, list(numbers)
