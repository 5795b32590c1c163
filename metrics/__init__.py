"""Every statistic. Each reads the cumulative counts; none knows of files, figures or pages."""

# Each import here is an export, so that no name need be listed twice.
# ruff: noqa: F401
# mypy: implicit-reexport

from .alerts.alert_counts import NO_SECOND_TEST, Alerts, AlertsByCutoff, AlertsByStay, least_positive
from .alerts.alert_measures import (
    LeadTime,
    alert_rate,
    alerts_over,
    catch_difference,
    lead_time,
    share_caught,
    share_true,
)
from .alerts.level_walk import MOST_SCORES_IN_A_STAY
from .alerts.snoozing import alert_places
from .alerts.timed_scores import USUAL_BEDS, TimedScores
from .alerts.timelines import HOUR, AlertTiming, Timelines, gaps_over, ticks
from .arrays import Amount, Amounts, Flags, Floats, Ints, are_whole
from .calibration.calibration_curve import CalibrationCurve, calibration_curve
from .calibration.calibration_summary import Calibration, as_risk, calibration
from .calibration.net_benefit import DecisionCurve, benefit, cutoff_risk, decision_curve, net_benefit, treat_all_benefit
from .calibration.recalibration import RiskLine, cross_validated_risks, fit_risk_line, recalibrate
from .counts.counted_rows import CountedRows, matrix_of_calls
from .counts.cumulative import Counts
from .counts.curve_points import Curve, pr_curve, roc_curve
from .counts.histogram import Histogram, allows_log, histogram, is_skewed
from .counts.likeness import nearly_same
from .counts.matrix import EVENTS, NON_EVENTS, Matrix
from .counts.reweighting import reweighted, share_at
from .counts.score_arrays import as_scores, widened
from .counts.short_decimals import multiples, round_step, short_inside, tidy_score, without_noise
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
from .lazy_attributes import cached_property
from .measures.area_test import CHANCE_AREA, area_p
from .measures.areas import (
    Areas,
    area_among_answers,
    areas,
    auc,
    average_precision,
    partial_auc,
    reportable_auc,
)
from .measures.at_prevalence import at_prevalence, check_prevalence, npv_at, per_thousand, ppv_at, risk_after
from .measures.between_groups import (
    GroupShare,
    gaps_to_the_rest,
    group_share,
    p_below_the_rest,
    p_shares_differ,
    share_difference,
    shares_together,
)
from .measures.concentrated_roc import CHANCE_CONCENTRATED_AUC, MAGNIFICATION, concentrate, concentrated_auc
from .measures.cost_curve import cost_curve
from .measures.curve_bands import GRID
from .measures.definitions import (
    AMONG_ANSWERS,
    EQUIVOCAL_AS,
    MEASURES,
    OVER_ALL_CASES,
    SHARES,
    Measure,
    Quotient,
    Ratio,
    Share,
    headline_measures,
    likelihood_ratio_of,
    measure_all,
    risk_in,
)
from .measures.estimate import Estimate, difference, share
from .measures.many_cutoffs import Estimates, cells_at_cuts, measures_at_cuts
from .measures.marker_areas import FEWEST_IN_A_CLASS, MarkerPanel, RankedMarker, rank_markers
from .measures.mcnemar import McNemar, mcnemar, paired_calls
from .measures.measures_by_cutoff import along_cutoff
from .measures.paired_areas import (
    AreaDifference,
    PairedScores,
    ResampledAreas,
    delong,
    pair_scores,
    paired_bootstrap,
)
from .measures.period_totals import (
    CALLED_POSITIVE,
    PERIOD_SHARES,
    PREVALENCE,
    Change,
    PeriodTotals,
    changes,
    period_totals,
)
from .measures.pooling import FEWEST_SITES, Pooled, pooled_area, pooled_observed_expected, pooled_share
from .measures.quartiles import quartiles
from .measures.resampled_intervals import Intervals, bootstrap_intervals
from .measures.stage_concordance import stage_concordance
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
from .planning.plan import Plan, PlanError
from .planning.sample_size import patients_needed, planned_half_widths, planned_intervals, planned_power, planned_powers
from .progress import in_parallel, in_steps, listening, report_progress
from .ridge_regression import FOLDS, CombinedMarkers, LogisticModel, combine
from .rules.by_group import ByGroup, rules_in_groups
from .rules.readings import MOST_GROUPS, Groups, Readings, SecondTest, band_places
from .rules.rounding import is_rounding
from .rules.rule import CALL_ZONES, EQUIVOCAL, NEGATIVE, POSITIVE, Calls, Part, Rule, Zone
from .rules.then import WAYS, Joined, Then
from .rules.thresholds import LONGEST_NAME, Thresholds, Tiers
from .search.alert_search import cutoff_for_alerts, nearest_total
from .search.assay_imprecision import Imprecision, RepeatShares, on_repeat
from .search.assured_cutoffs import assuring_size, cases_needed, shortfall_chance
from .search.band_sweep import (
    KUHN_MEASURES,
    BandStep,
    FoldSummary,
    band_step,
    errors_are_confident,
    kuhn_measures,
    over_folds,
    ratio_sweep,
    sweep,
    telling_step,
)
from .search.cutoff_search import at_sensitivity, youden_cutoff
from .search.goal_in_parts import Refitted, meets, refit
from .search.goal_kinds import ASSURED, BEST_BALANCE, CLASSIC_GOALS, GOAL_WORDS, TARGETS
from .search.goal_search import Choice, alike_range, choose
from .search.goal_terms import GoalTerm
from .search.goals import Goal
from .search.marker_pool import ALWAYS_IN, MarkerPool, ranked_candidates
from .search.optimism import Optimism, less_optimism
from .search.repicking import Repicked, repick, repick_combination
from .search.rule_bootstrap import EdgeSpread, RuleBootstrap, stability
from .search.verdicts import Verdict
