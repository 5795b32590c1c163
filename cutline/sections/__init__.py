"""Results in words, tables and figures. A page, the report and the terminal all show the same sections."""
