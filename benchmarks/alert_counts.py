"""Cutline, from a file of timed scores to the counts at every cutoff: python -m benchmarks.alert_counts FILE OUT.npy"""

import sys

import numpy as np

import cutline

study = cutline.load(sys.argv[1], score="score", identifier="stay", at="hour", event_at="onset", window=12, snooze=8)
assert study.alerts
scores = study.alerts.timed.timelines.distinct_scores
cutoffs = np.nextafter(scores, np.inf)  # ctseval alerts only above its threshold
sums = study.alerts.along(cutoffs)
true = sums.true()
alerted = study.counts.fp[study.counts.scores.searchsorted(cutoffs)]
np.save(sys.argv[2], np.c_[scores, true, sums.total() - true, sums.caught(), alerted])
