# SPDX-License-Identifier: MIT
"""Very many hosts, hosts of one name, and ranks joined into one file."""

import gzip
import resource

from fixtures import UNIX_NS, FormatCase, small_space
from harness import cli_json
from wire import field, message
from xspace import MS, US, Space


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


def rank(number, hostname="node", times_first=False):
    """Starts `number` ms late, and has two steps on a GPU of its own."""
    space = Space(hostname, UNIX_NS + number * 10**6)
    stream = space.plane(f"/device:GPU:{number}").line("Stream #1")
    thread = space.plane("/host:CPU").line("python")
    for step in range(2):
        thread.event("train", step * 10 * US, 10 * US, _r=1, step_num=step)
        stream.event("gemm", step * 10 * US, 3 * US, kernel_details="regs:1")
    if not times_first:
        space.planes.append(space.planes.pop(0))
    return space


class ManyHosts(FormatCase):
    def check(self, pack):
        for number in range(100):
            space = small_space(f"h{number}", UNIX_NS, n_events=0)
            space.planes[1].lines[0].event("op", 0, US, number=number)
            self.write(f"h{number}.xplane.pb", pack(bytes(space)))
        events = cli_json("events", "--args", self.dir, preexec_fn=few_descriptors)
        self.assertEqual(
            [(row["host"], row["args"]["number"]) for row in events],
            [(f"h{number}", number) for number in range(100)],
        )

    def test_more_than_may_be_open(self):
        self.check(bytes)

    def test_compressed_and_more_than_stay_in_memory(self):
        padding = gzip.compress(field(15, bytes(600_000)))
        self.check(lambda data: gzip.compress(data) + padding)


class Names(FormatCase):
    def hosts(self, *paths):
        return list(dict.fromkeys(row["host"] for row in cli_json("events", *paths)))

    def test_namesakes_are_told_apart_by_their_files(self):
        for number, hostname in enumerate(("node", "node", "other")):
            self.write(f"rank{number}.xplane.pb", rank(number, hostname))
        self.assertEqual(
            self.hosts(self.dir), ["node (rank0.xplane.pb)", "node (rank1.xplane.pb)", "other"]
        )

    def test_or_else_by_their_folders(self):
        for number in range(2):
            self.write(f"job/rank{number}/node.pb", rank(number))
        self.assertEqual(self.hosts(self.dir), ["node (rank0/node.pb)", "node (rank1/node.pb)"])


class JoinedRanks(FormatCase):
    def devices(self, content):
        """When each device's first event starts."""
        events = self.events(content, "host", "device", "start_ps")
        return {(host, device): start_ps for host, device, start_ps in reversed(events)}

    def assert_ranks(self, content, *hosts):
        wanted = {
            (host, device): number * MS
            for number, host in enumerate(hosts)
            for device in ("/host:CPU", f"/device:GPU:{number}")
        }
        self.assertEqual(self.devices(content), wanted)

    def test_each_keeps_its_devices_name_and_start(self):
        for times_first in False, True:
            ranks = [rank(number, name, times_first) for number, name in enumerate("abc")]
            self.assert_ranks(b"".join(map(bytes, ranks)), "a", "b", "c")

    def test_of_one_machine(self):
        self.assert_ranks(bytes(rank(0)) + bytes(rank(1)), "node #1", "node #2")

    def test_without_host_names(self):
        self.assert_ranks(bytes(rank(0, None)) + bytes(rank(1, None)), "capture #1", "capture #2")

    def test_merged_as_messages(self):
        self.assert_ranks(message({1: rank(0).planes + rank(1).planes, 4: ["a", "b"]}), "a", "b")

    def test_each_keeps_its_steps(self):
        steps = cli_json("steps", self.write("joined", bytes(rank(0, "a")) + bytes(rank(1, "b"))))
        self.assertEqual(
            [(row["host"], row["number"], row["start_ps"]) for row in steps],
            [("a", 0, 0), ("a", 1, 10 * US), ("b", 0, MS), ("b", 1, MS + 10 * US)],
        )

    def test_lines_in_unix_time_count_from_their_own_rank(self):
        joined = b""
        for number, name in enumerate("ab"):
            space = Space(name)
            space.plane("/host:CPU").line(timestamp_ns=UNIX_NS + number * 10**6).event("op", US)
            joined += bytes(space)
        self.assertEqual(self.events(joined, "host", "start_ps"), [("a", US), ("b", MS + US)])

    def test_appended_plane_and_repeated_name_are_no_new_rank(self):
        space, extra = rank(0), Space()
        space.plane("/host:CPU").line().event("op", 0)
        extra.plane("/device:GPU:7").line().event("op", 0)
        self.assertEqual(set(self.events(bytes(space) + bytes(extra), "host")), {"node"})
