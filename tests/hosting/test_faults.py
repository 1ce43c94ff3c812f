import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.long
def test_one_fault_of_each_kind_loses_nothing():
    run = subprocess.run(
        [sys.executable, ROOT / "benchmarks/faults.py", "--faults", "13"], capture_output=True
    )
    assert run.stdout, run.stderr.decode()
    report = json.loads(run.stdout)
    assert report["violations"] == [] and len(report["median_and_longest_recovery_s"]) == 13
    assert all(report["requests"][kind] for kind in ("retain", "async retain", "retag", "delete", "recall"))
