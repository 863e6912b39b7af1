# SPDX-License-Identifier: MIT
"""Past a limit the refusal is quick and clear, also under caps on memory, time and disk."""

import gzip
import resource
import subprocess

from fixtures import FormatCase, small_space
from harness import SANITIZED, cli, cli_json
from wire import field, message, varint
from xspace import Ref, Space

MIB = 2**20


def capped(memory=256 * MIB, disk=None):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        # A sanitizer reserves terabytes.
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        if disk is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))

    return {"preexec_fn": apply}


def repeated(event, count):
    return message({1: {2: "/host:CPU", 3: field(4, message(event)) * count, 4: {2: {2: "op"}}}})


class Limits(FormatCase):
    def test_lanes(self):
        self.assertEqual(self.info(repeated({2: 0, 3: 9}, 65535))["n_events"], 65535)
        self.assert_refused(self.write("a", repeated({2: 0, 3: 9}, 65536)), "65535", **capped())

    def test_string_length(self):
        space = Space()
        space.plane("/host:CPU").line().event("x" * (16 * MIB + 1), 0)
        self.assert_refused(self.write("long", space), "16 MiB", **capped())

    def test_arguments_that_repeat_a_long_text(self):
        stats = field(6, message({1: 1, 7: 2})) * 65
        names = message({5: [{1: 1, 2: {1: 1, 2: "key"}}, {1: 2, 2: {1: 2, 2: "x" * MIB}}]})
        path = self.write("long", bytes(small_space()) + field(1, field(2, "a") + names + stats))
        self.assert_refused(path, "64 MiB", **capped())

    def test_ops_that_repeat_a_long_text_are_quick(self):
        space = Space()
        line = space.plane("/host:CPU").line()
        line.event("op", 0, hlo_op="op", source_stack=Ref("x" * (8 * MIB)))
        line.events *= 100_000
        top = cli_json("top", "--by", "category", self.write("long", space), **capped())
        self.assertEqual([row["count"] for row in top], [100_000])

    def test_devices(self):
        path = self.write("many", bytes(small_space()) + field(1, b"") * 70000)
        self.assert_refused(path, "65536 devices", **capped())

    def test_tracks(self):
        path = self.write("many", message({1: field(2, "/host:CPU") + field(3, b"") * (MIB + 1)}))
        self.assert_refused(path, "1048576 tracks", **capped())

    def test_layers_of_compression(self):
        data = bytes(small_space())
        for _ in range(4):
            data = gzip.compress(data)
        self.assertEqual(self.info(data)["n_events"], 3)
        self.assert_refused(self.write("deep", gzip.compress(data)), "4 layers", **capped())

    def test_decompressed_size(self):
        frame = subprocess.check_output(["zstd", "-c"], input=bytes(16 * MIB))
        self.assert_refused(self.write("bomb", frame * 4096), "512", "limit", **capped())

    def test_claimed_sizes_allocate_nothing(self):
        huge = varint(2**39)
        plane = b"\x0a" + huge + field(2, "/host:CPU")
        for tail in b"\x1a", b"\x22", b"\x32", b"\x1a" + huge + b"\x22":
            path = self.write("claims", plane + tail + huge + b"\x08\x01")
            self.assert_refused(path, "truncated", **capped(memory=48 * MIB))

    def test_running_out_of_memory(self):
        if SANITIZED:
            self.skipTest("memory cannot be capped under a sanitizer")
        pairs = field(4, message({2: 2})) + field(4, message({2: 1}))
        path = self.write("big", message({1: {2: "/host:CPU", 3: pairs * 1_500_000}}))
        statuses = set()
        for memory in range(32 * MIB, 512 * MIB, 12 * MIB):
            done = cli("info", path, status=None, **capped(memory))
            statuses.add(done.returncode)
            if done.returncode == 0:
                break
            self.assertRegex(done.stderr, "big: .*not enough memory")
        self.assertEqual(statuses, {0, 1})

    def test_running_out_of_memory_is_not_taken_for_damage(self):
        if SANITIZED:
            self.skipTest("memory cannot be capped under a sanitizer")
        frames = field(1, message({2: 4})) * MIB
        path = self.write("big", message({1: "/a.py", 2: {1: "op@", 2: frames}}))
        self.assert_refused(path, "not enough memory", **capped(memory=48 * MIB))

    def test_running_out_of_disk(self):
        path = self.write("big.gz", gzip.compress(repeated({2: 0}, MIB)))
        self.assert_refused(path, "cache folder", **capped(disk=MIB))

    def test_without_a_cache_folder_the_content_stays_in_memory(self):
        for count in 3, MIB:
            events = message({1: {2: "/host:CPU", 3: field(4, message({2: 0})) * 3}})
            path = self.write("a.gz", gzip.compress(events + field(3, "x" * count * 3)))
            info = cli_json("info", path, env={"XDG_CACHE_HOME": str(path)})[0]
            self.assertEqual(info["n_events"], 3)

    def test_small_content_needs_no_disk(self):
        path = self.write("a.gz", gzip.compress(bytes(small_space())))
        self.assertEqual(cli_json("info", path, **capped(disk=0))[0]["n_events"], 3)
