# SPDX-License-Identifier: MIT
"""Totals and self time, against their definitions."""

import random
from collections import defaultdict

from analysed import Tracery, add_program, analyse, pick, rows
from harness import TestCase, cli_json
from xspace import US, Ref, Space


def define_totals(events, start, end):
    """Events are (start, end, name, asynchronous), in the order of a track."""
    children, names_above = defaultdict(set), defaultdict(set)
    for i, (first, last, _, alone) in enumerate(events):
        parents = [j for j, e in enumerate(events[:i]) if e[1] >= last and not e[3] and not alone]
        if parents:
            children[parents[-1]].update(range(first, last))
            names_above[i] = names_above[parents[-1]] | {events[parents[-1]][2]}
    totals = defaultdict(list)
    for i, (first, last, name, _) in enumerate(events):
        inside = set(range(max(first, start), min(last, end)))
        if inside or (first == last and start <= first < end):
            once = 0 if name in names_above[i] else len(inside)
            totals[name].append((len(inside), len(inside - children[i]), once))
    return {
        name: (len(t), sum(e[2] for e in t), sum(e[1] for e in t), min(t)[0], max(t)[0])
        for name, t in totals.items()
    }


def op_capture():
    space = Space()
    add_program(space, "jit_f", 3, [
        ("while.1", "while", "jit(f)/while", "/src/m.py", 10),
        ("dot.2", "dot", "jit(f)/body/dot_general", "/src/m.py", 11),
        ("add.3", "add", "jit(f)/body/add", "/src/m.py", 11),
        ("copy.4", "copy", "", "", 0),
    ])
    line = space.plane("/host:CPU").line("worker")
    for name, start, duration in [
        ("while.1", 0, 100), ("dot.2", 10, 50), ("add.3", 60, 20), ("copy.4", 200, 8),
    ]:
        line.event(name, start, duration, hlo_op=name, hlo_module="jit_f", program_id=3)
    line.event("end: copy.4", 210, 1, hlo_op="copy.4", program_id=3)
    line.event("launch", 300, 9, hlo_op="dot.2", program_id=3, correlation_id=1)
    return bytes(space)


class Totals(TestCase):
    def test_random_overlap_against_the_definition(self):
        for seed in range(60):
            rng, space = random.Random(seed), Space()
            starts = [rng.randrange(100) for _ in range(40)]
            events = sorted(
                ((s, s + rng.choice([0, 1, 3, 9, 40]), rng.choice("abcd"), rng.random() < 0.1)
                 for s in starts), key=lambda e: (e[0], -e[1]))
            line = space.plane("/host:CPU").line("main")
            for first, last, name, alone in events:
                line.event(name, first, last - first, {"_a": 1} if alone else {})
            document, _ = analyse(self.write("random.xplane.pb", bytes(space)))
            start, end = (0, 200) if seed % 2 else sorted(rng.sample(range(120), 2))
            table = document.compute_totals(0, Tracery.Filter(start=start, end=end), None)
            found = pick(rows(table), "name", "count", "total_ps", "self_ps", "min_ps", "max_ps")
            self.assertEqual({row[0]: row[1:] for row in found},
                             define_totals(events, start, end), seed)

    def test_recorded_totals_count_by_name(self):
        space = Space()
        space.plane("/host:CPU").line("main").event("a", 0, 5).total("a", 9, 95)
        top = cli_json("top", self.write("totals.xplane.pb", bytes(space)))
        self.assertEqual(pick(top, "count", "total_ps", "mean_ps", "max_ps"), [(10, 100, 10, None)])

    def test_each_op_counts_once(self):
        path = self.write("ops.xplane.pb", op_capture())
        for by, expected in {
            "scope": [("jit(f)/body", 70), ("jit(f)", 30), ("(no scope)", 8)],
            "line": [("/src/m.py:11", 70), ("/src/m.py:10", 30), ("(no source)", 8)],
            "category": [("dot", 50), ("while", 30), ("add", 20), ("copy", 8)],
        }.items():
            self.assertEqual(pick(cli_json("top", "--by", by, path), "name", "total_ps"), expected)

    def test_ops_that_are_stored_in_no_order(self):
        space, expected = Space(), defaultdict(int)
        line = space.plane("/host:CPU").line("worker")
        for i in random.Random(1).sample(range(9000), 9000):
            if i % 3 == 0:
                line.event("bare", 100 * i, 5)
                continue
            scope = f"scope{i % 7}" + "x" * (5000 if i % 1000 == 1 else 0)
            line.event("op", 100 * i, 1 + i % 50, hlo_op="op", tf_op=scope + "/op:Add")
            expected[scope] += 1 + i % 50
        top = cli_json("top", "--by", "scope", self.write("shuffled.xplane.pb", bytes(space)))
        self.assertEqual(dict(pick(top, "name", "total_ps")), expected)

    def test_ops_that_refer_to_long_texts(self):
        space = Space()
        line = space.plane("/host:CPU").line("worker")
        for i, middle in enumerate("abab"):
            line.event("op", 100 * i, 2**i, hlo_op="op",
                       tf_op=Ref("x" * 900 + middle + "x" * 900 + "/op:Add"))
        top = cli_json("top", "--by", "scope", self.write("long.xplane.pb", bytes(space)))
        self.assertEqual([(row["name"][900], row["total_ps"]) for row in top],
                         [("b", 10), ("a", 5)])

    def test_filters_on_ops(self):
        document, _ = analyse(self.write("ops.xplane.pb", op_capture()))
        self.assertAlmostEqual(document.measure_source_share(None), 100 / 108)
        for properties, expected in [
            ({"file": "/src/m.py", "line": 11}, ["dot.2", "add.3"]),
            ({"scope": "jit(f)"}, ["while.1"]),
            ({"category": "copy"}, ["copy.4"]),
            ({"only_ops": True}, ["while.1", "dot.2", "add.3", "copy.4"]),
        ]:
            events = document.find_events(Tracery.Filter(**properties), None)
            self.assertEqual([event.get_name() for event in events], expected)

    def test_histogram(self):
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for i, duration in enumerate([10, 11, 19, 20, 50]):
            line.event("a", 100 * i, duration)
        document, _ = analyse(self.write("histogram.xplane.pb", bytes(space)))
        bins = rows(document.find_events(None, None).compute_histogram(4, None))
        self.assertEqual(pick(bins, "from_ps", "to_ps", "count"),
                         [(10, 20, 3), (20, 30, 1), (30, 40, 0), (40, 50, 1)])

    def test_kernels_and_facts(self):
        space = Space()
        gpu = space.plane("/device:GPU:0", peak_teraflops_per_second=8.0)
        details = "regs:32 static_shared:0 grid:4,1,1 block:128,1,1 occ_pct:50"
        gpu.line("Stream #1").event("gemm", 0, US, kernel_details=details, flops=2_000_000)
        path = self.write("kernel.xplane.pb", bytes(space))
        self.assertEqual(pick(cli_json("top", "--kernels", path), "grid", "registers", "occupancy"),
                         [("4,1,1", 32, 0.5)])
        facts = dict(pick(rows(analyse(path)[0].get_event(0).list_facts()), "key", "value"))
        self.assertEqual(facts["block"], "128,1,1")
        self.assertEqual(facts["flops_per_second"], "2.00 TFLOP/s (25.0% of the device’s peak)")
