"""Every statistic. Each reads the cumulative counts; none knows of files, figures or pages."""

from .arrays import Amount, Flags, Floats, Ints
from .calibration.benefit import DecisionCurve, benefit, cutoff_risk, decision_curve, net_benefit, treat_all_benefit
from .calibration.curve import CalibrationCurve, calibration_curve
from .calibration.summary import Calibration, calibration
from .choosing.assurance import assuring_size, shortfall_chance
from .choosing.choice import Choice, alike_range, choose
from .choosing.cutoffs import TARGETS, at_sensitivity
from .choosing.goals import Goal
from .choosing.imprecision import Imprecision, Repeat, on_repeat
from .choosing.in_turn import fewest_second_tests
from .choosing.picking import Repicked, repick, repick_combination
from .choosing.pool import ALWAYS_IN, Pool, ranked_candidates
from .choosing.stability import Optimism, Stability, stability
from .choosing.sweep import (
    KUHN_MEASURES,
    FoldSummary,
    Step,
    band_step,
    errors_are_confident,
    kuhn_measures,
    over_folds,
    ratio_sweep,
    sweep,
    telling_step,
)
from .choosing.terms import GOAL_WORDS, Term
from .choosing.verdicts import Verdict
from .combining import FOLDS, Combined, combine
from .counting.counts import Counts
from .counting.curves import Curve, pr_curve, roc_curve
from .counting.decimals import multiples, round_step, tidy_score, without_noise
from .counting.given import as_scores, widened
from .counting.histogram import Histogram, allows_log, histogram, is_skewed
from .counting.likeness import nearly_same
from .counting.matrix import EVENTS, NON_EVENTS, Matrix, Tally
from .counting.reweighting import reweighted, share_at
from .counting.rule import MOST_GROUPS, WAYS, Joined, PerGroup, Rule, SecondTest
from .counting.source import Source
from .counting.stops import MOST_STOPS, Stops, slider_stops, stops_at
from .designs.dealing import deal_share, lots
from .designs.follow_up import FollowUp
from .designs.missing import (
    Loss,
    is_much_missing,
    loss_evidence,
    loss_strata,
    never_verified,
    verification_evidence,
    verification_strata,
)
from .designs.resampling import MOST_RESAMPLES, Bootstrap
from .designs.sample import Sample
from .designs.strata import Strata
from .errors import InputError
from .measures.areas import Areas, areas, auc, average_precision, effective_sizes, partial_auc, reportable_auc
from .measures.between_groups import p_below_the_rest
from .measures.definitions import EQUIVOCAL_AS, MEASURES, Ratio, Share, measure_all, zone_risk
from .measures.estimate import Estimate, difference, share
from .measures.mcnemar import McNemar, mcnemar, paired_calls
from .measures.other_curves import (
    CHANCE_CONCENTRATED_AUC,
    MAGNIFICATION,
    along_cutoff,
    concentrate,
    concentrated_auc,
    cost_curve,
)
from .measures.over_time import AtHorizon, Course, Fates, at_risk, auc_by_horizon, courses, events_by, fates
from .measures.paired import Difference, Paired, ResampledAreas, delong, holm, pair, paired_bootstrap
from .measures.pointwise import GRID
from .measures.prevalence import at_prevalence, check_prevalence, npv_at, per_thousand, ppv_at, risk_after
from .measures.ranking import Panel, Ranked, rank
from .measures.resampled import Intervals, bootstrap_intervals, without_closed_form
from .measures.tiers import TIER_MEASURES, Tier, tier_doubt, tier_matrices, tiers
from .planning.plan import Plan
from .planning.size import patients_needed, planned_half_widths, planned_intervals, planned_power, planned_powers
from .progress import in_parallel, in_steps, listening, report_progress

__all__ = [
    "ALWAYS_IN",
    "CHANCE_CONCENTRATED_AUC",
    "EQUIVOCAL_AS",
    "EVENTS",
    "FOLDS",
    "GOAL_WORDS",
    "GRID",
    "KUHN_MEASURES",
    "MAGNIFICATION",
    "MEASURES",
    "MOST_GROUPS",
    "MOST_RESAMPLES",
    "MOST_STOPS",
    "NON_EVENTS",
    "TARGETS",
    "TIER_MEASURES",
    "WAYS",
    "Amount",
    "Areas",
    "AtHorizon",
    "Bootstrap",
    "Calibration",
    "CalibrationCurve",
    "Choice",
    "Combined",
    "Counts",
    "Course",
    "Curve",
    "DecisionCurve",
    "Difference",
    "Estimate",
    "Fates",
    "Flags",
    "Floats",
    "FoldSummary",
    "FollowUp",
    "Goal",
    "Histogram",
    "Imprecision",
    "InputError",
    "Intervals",
    "Ints",
    "Joined",
    "Loss",
    "Matrix",
    "McNemar",
    "Optimism",
    "Paired",
    "Panel",
    "PerGroup",
    "Plan",
    "Pool",
    "Ranked",
    "Ratio",
    "Repeat",
    "Repicked",
    "ResampledAreas",
    "Rule",
    "Sample",
    "SecondTest",
    "Share",
    "Source",
    "Stability",
    "Step",
    "Stops",
    "Strata",
    "Tally",
    "Term",
    "Tier",
    "Verdict",
    "alike_range",
    "allows_log",
    "along_cutoff",
    "areas",
    "as_scores",
    "assuring_size",
    "at_prevalence",
    "at_risk",
    "at_sensitivity",
    "auc",
    "auc_by_horizon",
    "average_precision",
    "band_step",
    "benefit",
    "bootstrap_intervals",
    "calibration",
    "calibration_curve",
    "check_prevalence",
    "choose",
    "combine",
    "concentrate",
    "concentrated_auc",
    "cost_curve",
    "courses",
    "cutoff_risk",
    "deal_share",
    "decision_curve",
    "delong",
    "difference",
    "effective_sizes",
    "errors_are_confident",
    "events_by",
    "fates",
    "fewest_second_tests",
    "histogram",
    "holm",
    "in_parallel",
    "in_steps",
    "is_much_missing",
    "is_skewed",
    "kuhn_measures",
    "listening",
    "loss_evidence",
    "loss_strata",
    "lots",
    "mcnemar",
    "measure_all",
    "multiples",
    "nearly_same",
    "net_benefit",
    "never_verified",
    "npv_at",
    "on_repeat",
    "over_folds",
    "p_below_the_rest",
    "pair",
    "paired_bootstrap",
    "paired_calls",
    "partial_auc",
    "patients_needed",
    "per_thousand",
    "planned_half_widths",
    "planned_intervals",
    "planned_power",
    "planned_powers",
    "ppv_at",
    "pr_curve",
    "rank",
    "ranked_candidates",
    "ratio_sweep",
    "repick",
    "repick_combination",
    "report_progress",
    "reportable_auc",
    "reweighted",
    "risk_after",
    "roc_curve",
    "round_step",
    "share",
    "share_at",
    "shortfall_chance",
    "slider_stops",
    "stability",
    "stops_at",
    "sweep",
    "telling_step",
    "tidy_score",
    "tier_doubt",
    "tier_matrices",
    "tiers",
    "treat_all_benefit",
    "verification_evidence",
    "verification_strata",
    "widened",
    "without_closed_form",
    "without_noise",
    "zone_risk",
]
