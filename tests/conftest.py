import json

import numpy as np
import pandas as pd
import pytest

from cutline.cli import main


@pytest.fixture(scope="session")
def cohort():
    """Synthetic patients with a skewed marker, a risk and identifiers."""
    rng = np.random.default_rng(3)
    poor = rng.random(400) < 0.3
    return pd.DataFrame(
        {
            "patient_id": [f"MRN{number:05}" for number in range(400)],
            "outcome": np.where(poor, "Poor", "Good"),
            "marker": rng.lognormal(1.1 * poor, 0.7).round(2),
            "risk": (1 / (1 + np.exp(1.5 - rng.normal(1.6 * poor)))).round(3),
            "site": rng.choice(["North", "South"], 400),
            "set": np.repeat(["train", "test"], [250, 150]),
        }
    )


@pytest.fixture(scope="session")
def cohort_file(cohort, tmp_path_factory):
    cohort.to_csv(path := tmp_path_factory.mktemp("data") / "cohort.csv", index=False)
    return path


@pytest.fixture
def run(capsys):
    """Run a command and give what it prints, parsed if it is JSON. With `refused`, give its message."""

    def run(*arguments, refused=False):
        if refused:
            with pytest.raises(SystemExit, match="2"):
                main(list(map(str, arguments)))
            return capsys.readouterr().err
        main(list(map(str, arguments)))
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run
