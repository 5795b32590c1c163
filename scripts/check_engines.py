"""Prove lazy frames on a local PySpark and on Ibis: python -m scripts.check_engines [spark] [ibis]

Both must be installed first, as by `pip install pyspark "ibis-framework[duckdb]"`. Spark needs Java 17.
"""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .lazy_cases import CASES, Engine, assert_questions_are_asked, assert_rounding_keeps_calls, assert_same_numbers


@contextmanager
def spark() -> Iterator[Engine]:
    """A Spark session that only this machine can reach."""
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as warehouse:
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.warehouse.dir": warehouse,
        }
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session.createDataFrame


@contextmanager
def ibis() -> Iterator[Engine]:
    """Ibis, on its default engine."""
    from ibis import memtable

    yield memtable


ENGINES = {"spark": spark, "ibis": ibis}


def main(names: Sequence[str]) -> None:
    """Run every check on each of these engines. The first that fails ends the run."""
    for name in names:
        with ENGINES[name]() as lazy:
            for seed in range(len(CASES)):
                assert_same_numbers([lazy], seed)
            print(f"{name}: {len(CASES)} results are those of the eager table", flush=True)
            for precision in ("float32", "float64"):
                assert_rounding_keeps_calls(lazy, precision)
            print(f"{name}: rounding keeps every call", flush=True)
            assert_questions_are_asked(lazy)
            print(f"{name}: other columns are asked about", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(ENGINES))
