# SPDX-License-Identifier: MIT
"""Containers, folders and runs."""

import gzip
import json
import os
import subprocess

from fixtures import UNIX_NS, FormatCase, small_space
from harness import DATA, cli, cli_json

SECOND_NS = 10**9


def zstd(data):
    return subprocess.check_output(["zstd", "-c"], input=data)


class Containers(FormatCase):
    def test_content_decides_and_not_the_name(self):
        data = bytes(small_space("h"))
        wanted = cli_json("events", "--args", self.write("h.xplane.pb", data))
        for name, content in {
            "plain.trace": data,
            "plain.gz": data,
            "a b/ü %s #?.xplane": data,
            os.fsdecode(b"latin-\xe9.pb"): data,
            "gzip.pb": gzip.compress(data),
            "zstd": zstd(data),
            "both": gzip.compress(zstd(data)),
            "members": gzip.compress(data[:30]) + gzip.compress(data[30:]),
            "frames": zstd(data[:30]) + zstd(data[30:]),
        }.items():
            with self.subTest(ascii(name)):
                self.assertEqual(cli_json("events", "--args", self.write(name, content)), wanted)

    def test_standard_input(self):
        done = cli("info", "--json", "-", input=gzip.compress(bytes(small_space())), binary=True)
        self.assertEqual(json.loads(done.stdout)["n_events"], 3)

    def test_nothing_is_left_in_the_cache(self):
        path = self.write("a.gz", gzip.compress(bytes(small_space())))
        cli("info", path, env={"XDG_CACHE_HOME": str(self.dir / "cache")})
        self.assertEqual(self.list_written(), [path.name])


class Runs(FormatCase):
    def capture(self, folder, host, start_s=None, stop_s=None):
        times = () if start_s is None else [UNIX_NS + s * SECOND_NS for s in (start_s, stop_s)]
        return self.write(f"{folder}/{host}.xplane.pb", small_space(host, *times, n_events=1))

    def starts(self, *paths):
        return {row["host"]: row["start_ps"] for row in cli_json("events", *paths)}

    def test_any_depth_among_neighbours(self):
        self.capture("a/b/plugins/profile/run", "host")
        self.write("a/b/plugins/profile/run/host.trace.json.gz", gzip.compress(b"{}"))
        self.write("a/events.out.tfevents.1", b"\x18\0\0")
        self.write("a/notes.txt", "text")
        (self.dir / "a/b/loop").symlink_to(self.dir)
        os.mkfifo(self.dir / "a/pipe")
        self.assertEqual(self.starts(self.dir), {"host": 0})
        self.assertEqual(cli("info", self.dir).stderr, "")

    def test_hosts_in_neighbouring_folders_line_up(self):
        self.capture("12_00_05", "late", 1, 5)
        self.capture("12_00_06", "early", 0, 6)
        self.assertEqual(self.starts(self.dir), {"early": 0, "late": 10**12})

    def test_recorded_hosts_line_up(self):
        folder = DATA / "timeline/jax-two-hosts"
        alone, together = (
            next(row for row in cli_json("events", path) if row["host"] == "host-0")
            for path in (folder / "host-0.xplane.pb.zst", folder)
        )
        self.assertAlmostEqual((together["start_ps"] - alone["start_ps"]) / 1e9, 7.58, places=2)

    def test_newest_run_is_taken_and_named(self):
        self.capture("second", "new", 10, 11)
        self.capture("third-by-name", "old", 0, 1)
        self.assertEqual(self.starts(self.dir), {"new": 0})
        self.assertRegex(cli("info", self.dir).stderr, "2 runs.*second")

    def test_two_runs_in_one_folder(self):
        self.capture("logs", "new", 10, 11)
        self.capture("logs", "old", 0, 1)
        self.assertEqual(self.starts(self.dir), {"new": 0})

    def test_without_times_a_folder_is_a_run(self):
        os.utime(self.capture("z", "old"), (1, 1))
        self.capture("a", "one")
        self.capture("a", "two")
        self.assertEqual(self.starts(self.dir), {"one": 0, "two": 0})

    def test_named_files_open_together_and_once(self):
        first, second = self.capture("a", "first", 0, 1), self.capture("b", "second", 10, 11)
        self.assertEqual(self.starts(second, first), {"first": 0, "second": 10**13})
        self.assertEqual(cli_json("info", first, first, first.parent)[0]["n_events"], 1)

    def test_bad_host_does_not_block_the_others(self):
        self.capture("run", "good", 0, 5)
        self.capture("run", "other", 0, 5)
        self.write("run/empty.xplane.pb", b"")
        self.write("run/noise.xplane.pb", b"\xff" * 99)
        self.write("run/stub.xplane.pb", bytes(small_space("stub"))[:20])
        self.assertEqual(self.starts(self.dir), {"good": 0, "other": 0})
        self.assertRegex(cli("info", self.dir).stderr, r"(?s)empty\..*noise\..*stub\.")
