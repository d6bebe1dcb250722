"""On how many of the seeds 0 to 9 `cobot demo` shows a lie that works and one that is caught.

    python benchmarks/demo_seeds.py

It fails if that is fewer than eight.
"""

import json
import subprocess
import sys
from pathlib import Path

SEEDS, TARGET = range(10), 8


def shows_both(seed: int) -> bool:
    command = [str(Path(sys.executable).with_name("cobot")), "demo", "--seed", str(seed), "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    lies, worked, caught = (sum(report[key].values()) for key in ("lies", "worked", "caught"))
    print(f"seed {seed}: {lies} lies, {worked} worked, {caught} caught")
    return worked > 0 and caught > 0


if __name__ == "__main__":
    count = sum(map(shows_both, SEEDS))
    print(f"{count} of {len(SEEDS)} seeds show both; the target is {TARGET}.")
    sys.exit(count < TARGET)
