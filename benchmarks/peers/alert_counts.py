"""pandas and ctseval, from a file of timed scores to the counts at every cutoff: alert_counts.py FILE OUT.npy"""

import sys

import ctseval
import numpy as np
import pandas as pd

frame = pd.read_csv(sys.argv[1]).sort_values(["stay", "hour"])
frame = frame[~(frame.hour >= frame.onset)].assign(had_event=frame.onset.notna(), onset=frame.onset.fillna(0))
stays = ctseval.convert_df_to_trajectory_list(frame, "stay", "had_event", "onset", "hour", "score")
results = pd.DataFrame(ctseval.compute_metrics(stays, snooze_window=8, detection_window=12, verbosity=0))
np.save(sys.argv[2], results[["threshold", "prediction_tp", "prediction_fp", "episode_tp", "episode_fp"]].to_numpy())
