# SPDX-License-Identifier: MIT
"""Runs the examples and the scripting guide's code against an installed copy."""

import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import (BUILD_ROOT, DATA, SANITIZED, SOURCE_ROOT, TestCase, child_environment,
                     find_paths)
from xspace import MS, Space

EXAMPLES = SOURCE_ROOT / "examples"
TRAIN = DATA / "timeline/jax-train.xplane.pb.zst"


class Examples(TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.root = Path(scratch.name)
        subprocess.run(["meson", "install", "-C", BUILD_ROOT, "--no-rebuild", "--quiet",
                        "--destdir", cls.root], check=True, env=child_environment(),
                       stdout=subprocess.DEVNULL)
        cls.env = os.environ | {
            variable: str(find_paths(cls.root, f"**/{name}")[0].parent)
            for variable, name in [("GI_TYPELIB_PATH", "Tracery-1.typelib"),
                                   ("LD_LIBRARY_PATH", "libtracery-1.so"),
                                   ("PKG_CONFIG_PATH", "tracery-1.pc")]
        }
        cls.library_dir = cls.env["LD_LIBRARY_PATH"]
        cls.env["LD_LIBRARY_PATH"] += ":" + os.environ["TRACERY_TOOLKIT_DIR"]

    def setUp(self):
        super().setUp()
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for name, start, duration in [("step", 0, 10), ("load", 1, 4), ("load", 6, 3)]:
            line.event(name, start * MS, duration * MS)
        self.capture = self.write("small.xplane.pb", space)

    def run_example(self, *command, status=0):
        done = subprocess.run(command, env=self.env, cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return [line.split("\t") for line in (done.stderr if status else done.stdout).splitlines()]

    def test_totals(self):
        self.assertEqual(self.run_example(sys.executable, EXAMPLES / "totals.py", self.capture),
                         [["main", f"{17 * MS} ps", "step"]])
        failure = self.run_example(sys.executable, EXAMPLES / "totals.py", "absent", status=1)
        self.assertIn("absent", failure[0][0])

    def test_hot_lines(self):
        scripts = DATA / "timeline/scripts"
        rows = self.run_example(sys.executable, EXAMPLES / "hot_lines.py", TRAIN, scripts)
        self.assertEqual(len(rows), 10)
        for _, location, code in rows:
            name, line = Path(location).name.split(":")
            self.assertEqual(code, (scripts / name).read_text().split("\n")[int(line) - 1].strip())

    @unittest.skipIf(SANITIZED or not shutil.which("gjs"), "needs gjs, and no sanitizer")
    def test_gjs(self):
        rows = self.run_example("gjs", "-m", EXAMPLES / "top.js", self.capture)
        self.assertEqual([(name, count, time[0]) for name, count, time in rows],
                         [("load", "2", "7"), ("step", "1", "3")])

    def test_c(self):
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "tracery-1"],
                                        env=self.env, text=True)
        # The copy is not at its prefix, so its own two folders are named again.
        own = [f"-I{find_paths(self.root, '**/tracery.h')[0].parent}", f"-L{self.library_dir}"]
        sanitizers = ["-fsanitize=address,undefined"] if SANITIZED else []
        subprocess.run(["cc", "-Wall", "-Werror", EXAMPLES / "picture.c", *own, *sanitizers,
                        *shlex.split(flags), "-o", self.dir / "picture"],
                       check=True, env=child_environment())
        self.assertEqual(self.run_example(self.dir / "picture", self.capture, "out.png"),
                         [["3 events"]])
        self.assertEqual(struct.unpack_from(">4x4x4x4sI", (self.dir / "out.png").read_bytes()),
                         (b"IHDR", 1200))

    def test_guide(self):
        (self.dir / "logs").mkdir()
        shutil.copy(TRAIN, self.dir / "logs")
        guide = (SOURCE_ROOT / "docs/scripting.md").read_text()
        blocks = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
        self.assertGreater(len(blocks), 3)
        output = self.run_example(sys.executable, "-c", "\n".join(blocks))
        self.assertTrue(any("model.py 53 forward" in line[0] for line in output))
