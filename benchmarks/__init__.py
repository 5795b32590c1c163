"""Each figure beside its peer from the same run. `docs/performance.md` has the method and the current results."""
