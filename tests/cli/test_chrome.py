# SPDX-License-Identifier: MIT
"""Chrome trace JSON, read as a viewer reads it."""

import json
import random
from collections import defaultdict
from decimal import Decimal

from harness import DATA, TestCase, cli, cli_json
from xspace import NS, US, Space

JAX_TRAIN = DATA / "timeline/jax-train.xplane.pb.zst"


def select(entries, phase):
    return [entry for entry in entries if entry["ph"] == phase]


def list_rows(entries, kind):
    """The names of the processes or threads, in the order of their sort indexes."""
    def find(name):
        return {(e["pid"], e["tid"]): e["args"] for e in select(entries, "M") if e["name"] == name}

    names, places = find(kind + "_name"), find(kind + "_sort_index")
    return [names[row]["name"] for row in sorted(names, key=lambda row: places[row]["sort_index"])]


class Chrome(TestCase):
    def refuse_repeats(self, pairs):
        self.assertEqual(len(pairs), len(dict(pairs)), pairs)
        return dict(pairs)

    def export(self, capture, *options):
        path = self.write("h.xplane.pb", capture) if isinstance(capture, Space) else capture
        text = cli("export", "--to", "chrome-json", "--output", "-", *options, path).stdout
        read = json.loads(text, parse_float=Decimal, object_pairs_hook=self.refuse_repeats)
        return read["traceEvents"]

    def test_every_event_is_there(self):
        for options in ([], ["--track", "python", "--start", "300ms"]):
            spans = select(self.export(JAX_TRAIN, *options), "X")
            self.assertEqual(
                [(e["name"], e["ts"] * US, e["dur"] * US) for e in spans],
                [(e["name"], e["start_ps"], e["duration_ps"])
                 for e in cli_json("events", *options, JAX_TRAIN)])

    def test_partial_overlap_goes_to_a_further_thread(self):
        space = Space()
        line = space.plane("/device:GPU:0").line("Stream #1")
        line.event("a", 0, 10 * US, big=2**63 + 1).event("b", 5 * US, 10 * US)
        line.event("c", 6 * US, 2 * US)
        entries = self.export(space)
        a, b, c = select(entries, "X")
        self.assertEqual([a["tid"] == other["tid"] for other in (b, c)], [False, True])
        self.assertEqual(list_rows(entries, "thread"), ["Stream #1", "Stream #1"])
        self.assertEqual(a["args"], {"big": str(2**63 + 1)})

    def test_rounding_keeps_neighbours_apart_and_children_inside(self):
        space = Space()
        line = space.plane("/device:TPU:0").line("XLA Ops")
        line.event("a", 1000600, 10600).event("b", 1011200, 10000)
        line.event("c", 2000900, 10200).event("d", 2001100, 10000)
        spans = select(self.export(space), "X")
        self.assertEqual([(e["name"], e["ts"] * 1000, (e["ts"] + e["dur"]) * 1000) for e in spans],
                         [("a", 1001, 1011), ("b", 1011, 1021), ("c", 2001, 2011),
                          ("d", 2001, 2011)])
        self.assertEqual(len({e["tid"] for e in spans}), 1)

    def test_any_events_nest_in_whole_nanoseconds(self):
        space, pick = Space(), random.Random(1)
        plane = space.plane("/device:TPU:0")
        crowded, staircase = plane.line("crowded"), plane.line("staircase")
        for i in range(500):
            crowded.event("e", pick.randrange(-20 * NS, 50 * NS), pick.randrange(9 * NS))
            staircase.event("e", i * 1700, 200 * 1700)
        threads = defaultdict(list)
        for span in select(self.export(space), "X"):
            start, end = span["ts"] * 1000, (span["ts"] + span["dur"]) * 1000
            self.assertEqual((start % 1, end % 1), (0, 0))
            threads[span["tid"]].append((start, end))
        self.assertEqual(sum(map(len, threads.values())), 1000)
        for spans in threads.values():
            crossing = [(a, b) for a in spans for b in spans if a[0] < b[0] < a[1] < b[1]]
            self.assertEqual(crossing, [])

    def test_no_key_repeats(self):
        space = Space()
        plane = space.plane("/host:CPU")
        plane.metadata("long", display_name="short", size=1, kept=2, long_name="own")
        plane.line("main").event("long", 0, US, {"size": 3, "a\0": 4, "a\ufffd": 5})
        self.assertEqual(select(self.export(space), "X")[0]["args"],
                         {"kept": 2, "long_name": "own", "size": 3, "a\ufffd": 5})

    def test_flows_join_the_threads_of_their_events(self):
        space = Space()
        host = space.plane("/host:CPU").line("main")
        stream = space.plane("/device:GPU:0").line("Stream #1")
        for i in (1, 2):
            host.event(f"launch {i}", i * US, US // 2, correlation_id=i)
            stream.event(f"kernel {i}", (10 + i) * US, 5 * US, correlation_id=i)

        def list_flows(entries):
            names = {(e["pid"], e["tid"], e["ts"]): e["name"] for e in select(entries, "X")}
            flows = defaultdict(list)
            for point in select(entries, "s") + select(entries, "f"):
                self.assertEqual(point.get("bp"), "e" if point["ph"] == "f" else None)
                flows[point["cat"], point["name"], point["id"]].append(
                    names[point["pid"], point["tid"], point["ts"]])
            return sorted(flows.values())

        self.assertEqual(list_flows(self.export(space)),
                         [["launch 1", "kernel 1"], ["launch 2", "kernel 2"]])
        self.assertEqual(list_flows(self.export(space, "--end", "11.5us")),
                         [["launch 1", "kernel 1"]])

    def test_counters(self):
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for i, size in enumerate((64, 192, 128)):
            line.event("MemoryAllocation", i * US, allocator_name="pool", bytes_allocated=size)
        for options, first in [([], 0), (["--start", "0.5us"], 1)]:
            readings = select(self.export(space, *options), "C")
            self.assertEqual(
                [(e["name"], e["ts"], e["args"]) for e in readings],
                [("pool", i, {"bytes": size}) for i, size in enumerate((64, 192, 128))][first:])

    def test_rows_keep_their_order(self):
        space = Space()
        host, gpu = space.plane("/host:CPU"), space.plane("/device:GPU:0")
        for plane, name in [(host, "zebra"), (host, "ant"), (gpu, "Stream #1")]:
            plane.line(name).event("e", 0, US)
        entries = self.export(space)
        self.assertEqual(list_rows(entries, "process"), ["/device:GPU:0", "/host:CPU"])
        self.assertEqual(list_rows(entries, "thread"), ["Stream #1", "zebra", "ant"])
