# SPDX-License-Identifier: MIT
"""Prints the closing line of a CI run. Usage: count.py FAILED_STAGES MESON_TESTLOG_JSON…"""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count_cases(test: dict) -> Counter:
    """A program that speaks TAP has a case for each line; any other is one case."""
    if test["result"] not in ("OK", "SKIP"):
        return Counter(failed=1)
    lines = re.findall(r"^ok \d.*", test["stdout"], re.MULTILINE)
    if not lines:
        return Counter(["skipped" if test["result"] == "SKIP" else "passed"])
    # A case that one pass is told to leave out is counted in the others.
    lines = [line for line in lines if "# SKIP by request" not in line]
    return Counter("skipped" if "# SKIP" in line else "passed" for line in lines)


def count_log(path: Path) -> Counter:
    """A pass that left no log, or in which no test passed, counts as a failure."""
    total: Counter = Counter()
    if path.exists():
        with path.open(encoding="utf-8", errors="replace") as log:
            for line in log:
                total += count_cases(json.loads(line))
    if not total["passed"] and not total["failed"]:
        print(f"No test passed in {path}")
        total["failed"] = 1
    return total


def main() -> int:
    total: Counter = Counter()
    for name in sys.argv[2:]:
        total += count_log(Path(name))

    # A stage can fail without a failed test, as when it does not compile.
    failed = max(total["failed"], int(sys.argv[1]))
    if total["skipped"]:
        print(f"Skipped: {total['skipped']}")
    print(f"{total['passed']} passed, {failed} failed")
    return 1 if failed or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
