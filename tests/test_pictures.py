"""Pictures for print."""

LONG = "High-sensitivity cardiac troponin T at presentation, by the central laboratory"
