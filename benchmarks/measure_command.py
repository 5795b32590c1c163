"""Run a command, and print as JSON its time, its peak memory and its output: python measure_command.py COMMAND ...

A child's own figure for peak memory would start from its parent's, so this small process stands between them.
"""

import json
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    finished = subprocess.run(sys.argv[1:], capture_output=True, text=True)
    measured = {
        "seconds": time.perf_counter() - start,
        "peak_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000,
        "status": finished.returncode,
        "printed": finished.stdout,
        "error": finished.stderr.strip(),
    }
    print(json.dumps(measured))
