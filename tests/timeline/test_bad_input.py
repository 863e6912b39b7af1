# SPDX-License-Identifier: MIT
"""What cannot be opened gets an error that names the file and the cause."""

import os
import random
import subprocess
from pathlib import Path

from fixtures import FormatCase, small_space
from harness import cli, find_paths, samples
from wire import message


class BadInput(FormatCase):
    def test_missing(self):
        self.assert_refused(self.dir / "gone.xplane.pb", "No such file")

    def test_missing_among_good_files(self):
        done = cli("info", self.write("good", small_space()), self.dir / "typo", status=1)
        self.assertIn("typo", done.stderr)

    def test_unreadable(self):
        path = self.write("secret.xplane.pb", small_space())
        path.chmod(0)
        if os.access(path, os.R_OK):
            path.unlink()
            path.symlink_to(path)
            self.assert_refused(path, "symbolic links")
        else:
            self.assert_refused(path, "Permission denied")

    def test_device(self):
        self.assert_refused(Path("/dev/zero"), "not a regular file")

    def test_empty(self):
        self.assert_refused(self.write("empty.xplane.pb", b""), "is empty", "2 GB")

    def test_empty_standard_input(self):
        for options in {"input": ""}, {"stdin": subprocess.DEVNULL}:
            message = cli("info", "-", status=1, **options).stderr
            self.assertIn("stdin: The input is empty", message)
            self.assertNotIn("2 GB", message)

    def test_closed_standard_input(self):
        done = cli("info", "-", status=1, preexec_fn=lambda: os.close(0), timeout=60)
        self.assertIn("stdin: The input is closed", done.stderr)

    def test_folder_with_only_a_dangling_link(self):
        (self.dir / "h.xplane.pb").symlink_to("gone")
        self.assert_refused(self.dir, "h.xplane.pb", "No such file")

    def test_empty_folder(self):
        self.assert_refused(self.dir, "holds no")

    def test_truncated_before_any_event(self):
        self.assert_refused(self.write("cut", bytes(small_space())[:18]), "truncated at byte 18")

    def test_text_conversion(self):
        mangled = bytes(small_space(n_events=2000)).decode(errors="replace")
        self.assert_refused(self.write("mangled.xplane.pb", mangled), "conversion to text")

    def test_text_conversion_in_the_wild(self):
        path = samples("timeline/public/xprof-tpu-mangled.xplane.pb")
        self.assert_refused(path, "conversion to text")

    def test_foreign_protobuf(self):
        graph = message({1: [{1: "x", 2: "Placeholder"}, {1: "y", 2: "Add", 3: ["x", "x"]}]})
        self.assert_refused(self.write("graph.pb", graph), "not a profile")

    def test_foreign_protobufs_of_tensorflow(self):
        for path in find_paths(samples("frames/not-traces")):
            with self.subTest(path.name):
                self.assert_refused(path, "not a")

    def test_riegeli(self):
        path = self.write("h.xplane.riegeli", bytes.fromhex("83af70d10d884a3f") + bytes(56))
        self.assert_refused(path, "Riegeli")

    def test_git_lfs_pointer(self):
        path = self.write("h.xplane.pb", "version https://git-lfs.github.com/spec/v1\n")
        self.assert_refused(path, "git lfs pull")

    def test_broken_compression(self):
        self.assert_refused(self.write("h.gz", b"\x1f\x8b" + b"\xff" * 50), "compressed data")

    def test_noise(self):
        for seed in range(20):
            self.assert_refused(self.write("noise", random.Random(seed).randbytes(999)), "not a")
