"""Every statistic. Each reads the cumulative counts; none knows of files, figures or pages."""

from .arrays import Amount, Flags, Floats, Ints
from .calibration.calibration_curve import CalibrationCurve, calibration_curve
from .calibration.calibration_summary import Calibration, calibration
from .calibration.net_benefit import DecisionCurve, benefit, cutoff_risk, decision_curve, net_benefit, treat_all_benefit
from .counts.counted_rows import CountedRows, matrix_of_calls
from .counts.cumulative import Counts
from .counts.curve_points import Curve, pr_curve, roc_curve
from .counts.histogram import Histogram, allows_log, histogram, is_skewed
from .counts.likeness import nearly_same
from .counts.matrix import EVENTS, NON_EVENTS, Matrix, Tally
from .counts.reweighting import reweighted, share_at
from .counts.score_arrays import as_scores, widened
from .counts.short_decimals import multiples, round_step, tidy_score, without_noise
from .counts.slider_stops import MOST_STOPS, Stops, slider_stops, stops_at
from .designs.censoring import FollowUp
from .designs.folds import deal_share, draw_lots
from .designs.missing_outcomes import (
    Loss,
    is_much_missing,
    loss_evidence,
    loss_strata,
    verification_evidence,
)
from .designs.resampling import MOST_RESAMPLES, Bootstrap
from .designs.sample import Sample
from .designs.strata import Strata
from .designs.verification_ranges import never_verified, verification_strata
from .errors import InputError
from .measures.along_cutoff import along_cutoff
from .measures.areas import (
    Areas,
    area_among_answers,
    areas,
    auc,
    average_precision,
    effective_sizes,
    partial_auc,
    reportable_auc,
)
from .measures.at_prevalence import at_prevalence, check_prevalence, npv_at, per_thousand, ppv_at, risk_after
from .measures.between_groups import p_below_the_rest
from .measures.concentrated_roc import CHANCE_CONCENTRATED_AUC, MAGNIFICATION, concentrate, concentrated_auc
from .measures.cost_curve import cost_curve
from .measures.curve_bands import GRID
from .measures.definitions import (
    AMONG_ANSWERS,
    EQUIVOCAL_AS,
    MEASURES,
    OVER_ALL_CASES,
    Measure,
    Ratio,
    Share,
    headline_measures,
    likelihood_ratio_of,
    measure_all,
    risk_in,
    zone_risk,
)
from .measures.estimate import Estimate, difference, share
from .measures.marker_areas import MarkerPanel, RankedMarker, rank_markers
from .measures.mcnemar import McNemar, mcnemar, paired_calls
from .measures.paired_areas import (
    AreaDifference,
    PairedScores,
    ResampledAreas,
    delong,
    holm,
    pair_scores,
    paired_bootstrap,
)
from .measures.resampled_intervals import Intervals, bootstrap_intervals, without_closed_form
from .measures.tier_measures import (
    NO_DOUBT,
    TIER_MEASURES,
    TIERS_ALIKE,
    TIERS_REVERSED,
    Tier,
    tier_doubt,
    tier_matrices,
    tier_pair,
    tiers,
)
from .measures.time_course import AtHorizon, Course, Fates, at_risk, auc_by_horizon, courses, events_by, fates
from .planning.plan import Plan
from .planning.sample_size import patients_needed, planned_half_widths, planned_intervals, planned_power, planned_powers
from .progress import in_parallel, in_steps, listening, report_progress
from .ridge_regression import FOLDS, Combined, combine
from .rules.by_group import ByGroup, rules_in_groups
from .rules.readings import MOST_GROUPS, Groups, Readings, SecondTest, band_places
from .rules.rounding import is_rounding
from .rules.rule import CALL_ZONES, EQUIVOCAL, NEGATIVE, POSITIVE, Calls, Part, Rule, Zone
from .rules.then import WAYS, Joined, Then
from .rules.thresholds import Thresholds, Tiers
from .search.assay_imprecision import Imprecision, Repeat, on_repeat
from .search.assured_cutoffs import assuring_size, shortfall_chance
from .search.band_sweep import (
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
from .search.cutoff_search import at_sensitivity
from .search.goal_in_parts import Refitted, meets, refit
from .search.goal_kinds import ASSURED, CLASSIC_GOALS, GOAL_WORDS, TARGETS
from .search.goal_search import Choice, alike_range, choose
from .search.goal_terms import Term
from .search.goals import Goal
from .search.marker_pool import ALWAYS_IN, Pool, ranked_candidates
from .search.optimism import Optimism
from .search.repicking import Repicked, repick, repick_combination
from .search.rule_bootstrap import EdgeSpread, RuleBootstrap, stability
from .search.verdicts import Verdict

__all__ = [
    "ALWAYS_IN",
    "AMONG_ANSWERS",
    "ASSURED",
    "CALL_ZONES",
    "CHANCE_CONCENTRATED_AUC",
    "CLASSIC_GOALS",
    "EQUIVOCAL",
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
    "NEGATIVE",
    "NON_EVENTS",
    "NO_DOUBT",
    "OVER_ALL_CASES",
    "POSITIVE",
    "TARGETS",
    "TIERS_ALIKE",
    "TIERS_REVERSED",
    "TIER_MEASURES",
    "WAYS",
    "Amount",
    "AreaDifference",
    "Areas",
    "AtHorizon",
    "Bootstrap",
    "ByGroup",
    "Calibration",
    "CalibrationCurve",
    "Calls",
    "Choice",
    "Combined",
    "CountedRows",
    "Counts",
    "Course",
    "Curve",
    "DecisionCurve",
    "EdgeSpread",
    "Estimate",
    "Fates",
    "Flags",
    "Floats",
    "FoldSummary",
    "FollowUp",
    "Goal",
    "Groups",
    "Histogram",
    "Imprecision",
    "InputError",
    "Intervals",
    "Ints",
    "Joined",
    "Loss",
    "MarkerPanel",
    "Matrix",
    "McNemar",
    "Measure",
    "Optimism",
    "PairedScores",
    "Part",
    "Plan",
    "Pool",
    "RankedMarker",
    "Ratio",
    "Readings",
    "Refitted",
    "Repeat",
    "Repicked",
    "ResampledAreas",
    "Rule",
    "RuleBootstrap",
    "Sample",
    "SecondTest",
    "Share",
    "Step",
    "Stops",
    "Strata",
    "Tally",
    "Term",
    "Then",
    "Thresholds",
    "Tier",
    "Tiers",
    "Verdict",
    "Zone",
    "alike_range",
    "allows_log",
    "along_cutoff",
    "area_among_answers",
    "areas",
    "as_scores",
    "assuring_size",
    "at_prevalence",
    "at_risk",
    "at_sensitivity",
    "auc",
    "auc_by_horizon",
    "average_precision",
    "band_places",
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
    "draw_lots",
    "effective_sizes",
    "errors_are_confident",
    "events_by",
    "fates",
    "headline_measures",
    "histogram",
    "holm",
    "in_parallel",
    "in_steps",
    "is_much_missing",
    "is_rounding",
    "is_skewed",
    "kuhn_measures",
    "likelihood_ratio_of",
    "listening",
    "loss_evidence",
    "loss_strata",
    "matrix_of_calls",
    "mcnemar",
    "measure_all",
    "meets",
    "multiples",
    "nearly_same",
    "net_benefit",
    "never_verified",
    "npv_at",
    "on_repeat",
    "over_folds",
    "p_below_the_rest",
    "pair_scores",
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
    "rank_markers",
    "ranked_candidates",
    "ratio_sweep",
    "refit",
    "repick",
    "repick_combination",
    "report_progress",
    "reportable_auc",
    "reweighted",
    "risk_after",
    "risk_in",
    "roc_curve",
    "round_step",
    "rules_in_groups",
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
    "tier_pair",
    "tiers",
    "treat_all_benefit",
    "verification_evidence",
    "verification_strata",
    "widened",
    "without_closed_form",
    "without_noise",
    "zone_risk",
]
