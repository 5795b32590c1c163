"""The phrases for an outcome that is only another method's result. None says which of the two is right."""

from .accuracy_phrases import AccuracyPhrases


class AgreementPhrases(AccuracyPhrases):
    """A phrase in the place of each of `AccuracyPhrases`, with the same blanks or fewer."""

    # Nouns
    outcome_box = "Outcome: the comparator's result"
    event = "comparator positive"
    non_event = "comparator negative"
    error = "disagreement"
    errors = "disagreements"
    wrong = "disagreeing"
    matrix = "Agreement table"
    risk = "comparator-positive share"
    true_stage = "The comparator's stage"
    false_positive_rate = "1 − negative percent agreement"
    equal_shares = "PPA = NPA"

    # What a rule does
    at_cutoff = "has {tp} positive percent agreement and {tn} negative percent agreement with {comparator}"
    at_band = (
        "agrees with {comparator} on {tp} of “{event}” and disagrees on {fn}; it agrees on {tn} of “{non_event}” and "
        "disagrees on {fp}"
    )
    band_errors = "disagrees with {comparator} on {fn} of “{event}” and on {fp} of “{non_event}”"
    crowd_events = "are positive by the comparator ({event})"
    crowd_found = "the rule agrees on {tp} and calls {fn} negative."
    crowd_flagged = "It also calls {fp} of the others positive."
    crowd_unanswered = "positive by the comparator"
    after_both_tests = "the rule disagrees with the comparator on {fn} of its positives and {fp} of its negatives"
    per_event = "for each positive that both agree on"
    single_cutoff = "would agree on {events}"
    as_many_events = "as many of the comparator's positives"
    more_events = "{count} more of the comparator's positives"
    most_wrong_first = "the furthest from the cutoff first"

    # Tiers
    tier_risk = "The share that {comparator} calls positive (“{event}”) is"
    observed_tier_risk = "The share that {comparator} calls positive ({event}) is"
    outer_tiers = "The highest tier counts as a positive result, and the lowest as a negative one."

    # Goals
    greatest_sum = "The greatest PPA + NPA (Youden)"
    sensitivity_box = "PPA at least"
    specificity_box = "NPA at least"
    rule_out = "Meet PPA"
    rule_in = "Meet NPA"
    out_with = "The negative edge for"
    in_with = "The positive edge for"
    out_and_in = "Two levels of agreement"
    out_target = "negative edge's target"
    in_target = "positive edge's target"
    limits_are_of = "PPA and NPA are the percent agreement on “{event}” and on “{non_event}”."
    cost_box = "The weight of a comparator-only positive"
    limit_misses = "A high positive percent agreement"
    limit_alarms = "A high negative percent agreement"
    few_misses = "A high PPA"
    few_alarms = "A high NPA"
    few_missed_option = "A high PPA"
    usual_options = "a positive percent agreement of at least 90%, the best balance, and a negative one of at least 90%"
    most_accurate = "The answers that agree most"
    clears_nobody = "agrees on nobody with “{non_event}”"
    finds_nobody = "agrees on nobody with “{event}”"
    formulas_weigh = "the two kinds of disagreement"
    same_share = "has the same positive percent agreement as now"

    # Checking and comparing
    misses_more = "agrees less often on “{event}”"
    alarms_more = "agrees less often on “{non_event}”"
    misses_fewest = "agrees most on the positives"
    alarms_fewest = "agrees most on the negatives"
    to_investigate = "Positive results"
    who_is_tested = "Positive results of each method"
    prevalence = "share of comparator positives"
    partial_area = "Partial AUC to {rate}% test-only positives"
    partial_area_box = "Partial AUC up to test-only positives of"
    partial_area_means = "The partial AUC is the mean positive percent agreement over its range."
    to_find = "To agree on at least {share}% of the comparator's {events} positives"
    raises = "gives"
    neither_error = "is no disagreement"
    missed_by = "Negative by"
    flagged_by = "Positive by"

    # Planning a study
    with_the_event = "positive by the comparator"
    at_prevalence = "With {share}% positive by the comparator"
    found_by_other = "of those are positive only by the other test"
    only_other_box = "Positive only by the other"
    two_sensitivities = "Two tests: PPAs"

    # Typing a table
    typed_tp = "Both positive"
    typed_fp = "Only the test positive"
    typed_fn = "Only the comparator positive"
    typed_tn = "Both negative"
    typed_events = "Comparator positive"
    typed_non_events = "Comparator negative"
    typed_table_note = "You will get the positive and negative percent agreement."
