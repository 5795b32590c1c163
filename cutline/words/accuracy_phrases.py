"""The phrases that take the outcome for the truth. `agreement_phrases.py` has another for each."""


class AccuracyPhrases:
    """Each phrase, with its blanks in braces. One that is named for a cell of the matrix takes that cell's figure."""

    # Nouns
    event = "event"
    non_event = "non-event"
    error = "error"
    errors = "errors"
    wrong = "wrong"
    matrix = "Confusion matrix"
    risk = "risk"
    true_stage = "True stage"
    false_positive_rate = "False-positive rate (1 − specificity)"
    equal_shares = "sensitivity = specificity"

    # What a rule does
    at_cutoff = "finds {tp} of “{event}” and clears {tn} of “{non_event}”"
    at_band = "finds {tp} of “{event}” and misses {fn}; it clears {tn} of “{non_event}” and wrongly flags {fp}"
    band_errors = "misses {fn} of “{event}”, wrongly flags {fp} of “{non_event}”"
    crowd_events = "have the event ({event})"
    crowd_found = "the rule finds {tp} and misses {fn}."
    crowd_flagged = "It wrongly flags {fp} of the others."
    crowd_unanswered = "with the event"
    after_both_tests = "the rule has missed {fn} and wrongly flagged {fp}"
    per_event = "for each event found"
    single_cutoff = "would find {events}"
    as_many_events = "as many events"
    more_events = "{count} more of the events"
    most_wrong_first = "the most confidently wrong first"

    # Tiers
    tier_risk = "The risk of “{event}” is"
    observed_tier_risk = "The observed risk of the event ({event}) is"
    outer_tiers = "An event counts as found if it is in the highest tier, and as missed if it is in the lowest."

    # Goals
    greatest_sum = "The greatest sensitivity + specificity (Youden)"
    most_missed = "Miss at most"
    most_alarms = "False alarms at most"
    limits_are_of = "Misses are a share of “{event}”, and false alarms a share of “{non_event}”."
    cost_box = "False alarms that one miss is worth"
    limit_misses = "Miss at most so many"
    limit_alarms = "At most so many false alarms"
    few_misses = "Few misses"
    few_alarms = "Few false alarms"
    few_missed_option = "Few missed"
    usual_options = "one that finds at least 90%, the best balance, and one that clears at least 90%"
    most_accurate = "The most accurate answers"
    clears_nobody = "clears nobody with “{non_event}”"
    finds_nobody = "finds nobody with “{event}”"
    formulas_weigh = "a miss against a false alarm"
    same_share = "finds the same share of {events} as now"

    # Checking and comparing
    misses_more = "misses more cases of “{event}”"
    alarms_more = "raises more false alarms"
    misses_fewest = "misses the fewest"
    alarms_fewest = "raises the fewest false alarms"
    to_investigate = "To investigate"
    who_is_tested = "Positive results and prevalence"
    prevalence = "prevalence"
    partial_area = "Partial AUC to {rate}% false positives"
    partial_area_box = "Partial AUC up to a false-positive rate of"
    partial_area_means = "The partial AUC is the mean sensitivity over its range of false positives."
    to_find = "To find at least {share}% of the {events} events"
    raises = "raises"
    neither_error = "is neither missed nor wrongly flagged"
    missed_by = "Missed by"
    flagged_by = "Wrongly flagged by"

    # Planning a study
    with_the_event = "with the event"
    at_prevalence = "At a prevalence of {share}%"
    found_by_other = "of events are found only by the other test"
    only_other_box = "Found only by the other"
    two_sensitivities = "Two tests: sensitivities"

    # Typing a table
    typed_tp = "True positives"
    typed_fp = "False positives"
    typed_fn = "False negatives"
    typed_tn = "True negatives"
    typed_events = "With the condition"
    typed_non_events = "Without the condition"
    typed_table_note = "PPV and NPV will be those at the paper's prevalence."
