# SPDX-License-Identifier: MIT
"""Runs the unittest cases of a file and reports them as TAP. Usage: tap.py FILE [PATTERN…]"""

import importlib
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.count = 0

    def report(self, status, test, directive=""):
        self.count += 1
        name = str(test.id()).replace("#", "_").replace("\n", " ")
        print(f"{status} {self.count} {name}{directive}", flush=True)

    def report_failure(self, test, error):
        print(test.id(), self._exc_info_to_string(error, test), sep="\n", file=sys.stderr)
        self.report("not ok", test)

    def addSuccess(self, test):
        self.report("ok", test)

    def addSkip(self, test, reason):
        self.report("ok", test, f" # SKIP {reason}")

    def addError(self, test, error):
        super().addError(test, error)
        self.report_failure(test, error)

    def addFailure(self, test, error):
        super().addFailure(test, error)
        self.report_failure(test, error)

    def addSubTest(self, test, subtest, error):
        super().addSubTest(test, subtest, error)
        if error is not None:
            self.report_failure(subtest, error)


def main():
    path = Path(sys.argv[1]).resolve()
    sys.path.insert(0, str(path.parent))
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[2:]] or None
    result = TapResult()
    loader.loadTestsFromModule(importlib.import_module(path.stem)).run(result)
    print(f"1..{result.count}")
    return 0 if result.wasSuccessful() and result.count > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
