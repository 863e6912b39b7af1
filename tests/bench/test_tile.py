# SPDX-License-Identifier: MIT
"""The generator must write what the benchmarks take it to write."""

import subprocess

from benchmark import PROGRAMS, SHAPES
from harness import TestCase, child_environment, cli_json


class Tile(TestCase):
    def tile(self, name, *options):
        command = [PROGRAMS / "tile", "--events=30001", *options, self.dir / name]
        subprocess.check_call(command, env=child_environment())
        return self.dir / name

    def test_every_shape_opens_whole(self):
        for shape in SHAPES:
            with self.subTest(shape):
                (info,) = cli_json("info", self.tile(shape, "--shape", shape))
                self.assertEqual((info["n_events"], info["diagnostics"]), (30001, []))

    def test_seed_decides(self):
        first, again, other = (self.tile("a", "--seed", seed).read_bytes() for seed in "112")
        self.assertTrue(first == again and first != other)
