"""The parts of a report that a paper can keep: its methods, results, flow diagram and checklist."""
