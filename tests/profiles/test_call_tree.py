# SPDX-License-Identifier: MIT
"""Call trees against the same sums worked out stack by stack."""

import random
from collections import Counter

from harness import DATA, TestCase, find_paths
from profiles import Error, Tracery, column, folded, load, pprof, tree, written
from xspace import Space


def add_up(pairs):
    sums = Counter()
    for key, weight in pairs:
        sums[key] += weight
    return {key: weight for key, weight in sums.items() if weight}


def fold(stack):
    kept = []
    for name in stack:
        kept = (kept[:kept.index(name)] if name in kept else kept) + [name]
    return kept


def walk(calls):
    """{path: (self, total)} of every node."""
    nodes, pending = {}, [(0, ())]
    while pending:
        node, path = pending.pop()
        for row in calls.list_children(node, None):
            child = path + (row.get_string("name"),)
            nodes[child] = row.get_integer("self"), row.get_integer("total")
            pending.append((row.get_integer("id"), child))
    return nodes


class RandomTrees(TestCase):
    def each(self, weights=(-5, 9)):
        """Yields a tree, its samples as (names, weight), and the same with lines."""
        for seed in range(40):
            rng = random.Random(seed)
            stacks = [
                [f"{rng.choice('abcde')}:{rng.randint(1, 2)}" for _ in range(rng.randint(1, 8))]
                for _ in range(60)
            ]
            placed = [(stack, rng.randint(*weights)) for stack in stacks]
            calls = tree(load(pprof([(";".join(stack), [weight]) for stack, weight in placed])))
            yield calls, [([frame[0] for frame in s], weight) for s, weight in placed], placed

    def check(self, calls, samples):
        expected = add_up((";".join(stack) or "[no stack]", weight) for stack, weight in samples)
        self.assertEqual(folded(calls), expected)

    def test_transforms(self):
        for calls, samples, _ in self.each():
            self.check(calls, samples)
            self.check(calls.invert(None), [(s[::-1], w) for s, w in samples])
            self.check(calls.fold_recursion(None), [(fold(s), w) for s, w in samples])
            self.check(calls.hide("a", None), [([n for n in s if n != "a"], w) for s, w in samples])
            focused = [(s[s.index("a"):], w) for s, w in samples if "a" in s]
            self.check(calls.focus("a", None), focused)
            self.check(calls.focus("absent", None), [])
            self.check(calls.subtract(calls.focus("a", None), None),
                       samples + [(s, -w) for s, w in focused])
            self.check(calls.hide("absent", None), samples)

    def test_functions_and_lines(self):
        def nonzero(table, key):
            return add_up(column(table, key).items())

        for calls, samples, placed in self.each():
            lines = [([frame.replace(":", ".c:") for frame in s], w) for s, w in placed]
            tables = calls.list_functions(None), calls.list_lines(None)
            for table, known in zip(tables, (samples, lines)):
                self.assertEqual(nonzero(table, "self"), add_up((s[-1], w) for s, w in known))
                self.assertEqual(
                    nonzero(table, "total"), add_up((n, w) for s, w in known for n in set(s))
                )

    def test_callers_and_callees(self):
        for calls, samples, _ in self.each():
            edges = [(edge, w) for s, w in samples for edge in set(zip(s, s[1:]))]
            callers = add_up((a, w) for (a, b), w in edges if b == "c")
            callees = add_up((b, w) for (a, b), w in edges if a == "c")
            for side in calls, calls.invert(None):
                self.assertEqual(column(side.list_callers("c", None)), callers)
                self.assertEqual(column(side.list_callees("c", None)), callees)

    def test_nodes(self):
        for calls, samples, _ in self.each((1, 9)):
            own = add_up((tuple(s), w) for s, w in samples)
            totals = add_up((tuple(s[:n + 1]), w) for s, w in samples for n in range(len(s)))
            self.assertEqual(walk(calls), {p: (own.get(p, 0), t) for p, t in totals.items()})


class Cases(TestCase):
    def test_a_sum_of_zero_keeps_its_children(self):
        calls = tree(load(pprof([("a;up", [5]), ("a;down", [-5])])))
        expected = {("a",): (0, 0), ("a", "up"): (5, 5), ("a", "down"): (-5, -5)}
        self.assertEqual(walk(calls), expected)

    def test_scaling_loses_no_small_weights(self):
        calls = tree(load(pprof([(f"f{number}", [1]) for number in range(100)])))
        self.assertEqual(calls.scale(0.25).get_total(), 25)
        self.assertEqual(calls.scale(float("nan")).get_total(), 0)

    def test_a_large_fall_is_listed_first(self):
        calls = tree(load(pprof([("up", [5]), ("down", [-9]), ("also", [5])])))
        self.assertEqual(list(column(calls.list_functions(None))), ["down", "also", "up"])

    def test_a_node_has_its_heaviest_line(self):
        calls = tree(load(pprof([("a:1", [2]), ("a:2;b", [3]), ("a:3", [1])])))
        node = calls.list_children(0, None)[0].get_integer("id")
        self.assertEqual(calls.dup_stack(node)[0].get_line(), 2)
        self.assertIsNone(calls.dup_stack(10**9))

    def test_lines_sort_as_bytes_with_their_weights(self):
        calls = tree(load(pprof([("a", [5]), ("a 1", [7]), ("a;b", [1])])))
        self.assertEqual(written(calls.write_folded), b"a 1 7\na 5\na;b 1\n")

    def test_stack_of_100000_frames(self):
        stack = ";".join(f"f{depth % 50000}" for depth in range(100_000))
        calls = tree(load(pprof([(stack, [3])])))
        self.assertEqual(folded(calls.invert(None).invert(None)), {stack: 3})
        self.assertEqual(next(iter(folded(calls.fold_recursion(None)))).count(";"), 49_999)
        self.assertEqual(set(column(calls.list_functions(None)).values()), {3})
        self.assertEqual(len(calls.list_children(99_999, None)), 1)
        self.assertEqual(calls.dup_stack(100_000).get_n_items(), 100_000)
        self.assertEqual(folded(tree(load(written(calls.write_pprof)))), {stack: 3})
        graph = Tracery.FlameGraph.new(calls, None)
        self.assertGreater(graph.measure_height(), 10**6)
        self.assertEqual(written(graph.write, "png", 400, 300)[1:4], b"PNG")

    def test_empty_objects(self):
        calls = Tracery.Profile().compute_call_tree(None, None, None)
        for empty in calls, Tracery.CallTree(), calls.invert(None), calls.fold_recursion(None):
            self.assertEqual((empty.get_total(), folded(empty), walk(empty)), (0, {}, {}))
            self.assertEqual(empty.list_lines(None).get_n_items(), 0)
        self.assertEqual(Tracery.Profile().compute_activity(0, None, None).get_n_items(), 0)
        self.assertIn(b"<svg", written(Tracery.FlameGraph().write, "svg", 100, 100))

    def test_units_must_agree_in_a_difference(self):
        before = tree(load(pprof([("a", [1])], [("space", "bytes")])))
        with self.assertRaisesRegex(Error, "“bytes” and the other in “count”"):
            Tracery.FlameGraph.new_differential(before, tree(load(pprof([]))), False, None)


class OtherDocuments(TestCase):
    def test_each_op_counts_once_by_stack_and_by_scope(self):
        document = Tracery.Document.new_for_path(str(DATA / "timeline/jax-train.xplane.pb.zst"))
        totals = document.compute_totals(Tracery.Grouping.LINE, None, None)
        for by in Tracery.Grouping.LINE, Tracery.Grouping.SCOPE:
            calls = document.compute_call_tree(by, None, None)
            self.assertEqual(calls.get_total(), sum(row.get_integer("self_ps") for row in totals))

        lines = document.compute_call_tree(Tracery.Grouping.LINE, None, None).list_lines(None)
        self.assertEqual(
            add_up(((r.get_string("file"), r.get_integer("line")), r.get_integer("self"))
                   for r in lines),
            add_up(((r.get_string("file"), r.get_integer("line")), r.get_integer("self_ps"))
                   for r in totals if r.get_integer("line")),
        )

    def test_nested_events(self):
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for name, start, duration in ("step", 0, 100), ("load", 10, 30), ("step", 200, 50):
            line.event(name, start, duration)
        document = load(bytes(space))
        for selection, expected in (
            (None, {"step": 120, "step;load": 30}),
            (Tracery.Filter(start=20, end=210), {"step": 70, "step;load": 20}),
        ):
            calls = document.compute_call_tree(Tracery.Grouping.NAME, selection, None)
            self.assertEqual(folded(calls), expected)

    def test_debug_file_counts_ops(self):
        path = find_paths(DATA / "frames", "**/*saved_model_debug_info.pb")[0]
        document = Tracery.Document.new_for_path(str(path))
        calls = document.compute_call_tree(Tracery.Grouping.LINE, None, None)
        self.assertEqual(calls.get_total(), document.list_stacks(None).get_n_items())
        self.assertGreater(calls.get_total(), 0)
