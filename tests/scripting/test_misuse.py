# SPDX-License-Identifier: MIT
"""No argument that a script can pass crashes the interpreter."""

import os
import subprocess
import sys
from pathlib import Path

from harness import BUILD_ROOT, DATA, TestCase


class Misuse(TestCase):
    def survive(self, seed, *paths):
        # A broken precondition is reported as a critical, which is not fatal outside of tests.
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("misuse.py"), str(seed), *paths],
            cwd=self.dir, env=os.environ | {"G_DEBUG": ""}, capture_output=True, text=True,
            errors="replace")
        last = done.stdout.splitlines()[-1:]
        self.assertEqual(done.returncode, 0, f"{last}\n{done.stderr[-3000:]}")
        gir = (BUILD_ROOT / "src/libtracery/Tracery-1.gir").read_text()
        self.assertNotIn('introspectable="0"', gir)
        self.assertGreaterEqual(int(last[0].split()[1]), gir.count("<method "))

    def test_empty_objects(self):
        self.survive(1)

    def test_capture(self):
        self.survive(2, DATA / "timeline/jax-two-hosts")

    def test_stack_frames(self):
        self.survive(3, DATA / "frames/tiny/tfdbg")
