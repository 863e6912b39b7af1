# SPDX-License-Identifier: MIT
"""Each recorder's Chrome trace gets the meaning that is its own, and no other's."""

import json
from operator import itemgetter

from harness import DATA, cli, cli_json
from traces import US, TraceTest, entry, metadata, span

JAX = DATA / "chrome/jax-train.trace.json.gz"


class Plain(TraceTest):
    def test_names_of_other_recorders_mean_nothing(self):
        trace = [span("train", 0, 9, args={"step_num": 1, "_r": 1}), span("end: a", 1, 2),
                 span("$a.py:1 f", 4, 2, args={"hlo_op": "f"}), span("Total time", 7, 1),
                 span("g (a.py:3)", 8, 1)]
        path = self.save(trace)
        self.assertEqual(cli_json("steps", path), [])
        self.assertEqual({row["stack"] for row in cli_json("events", "--stack", path)}, {None})
        self.assertEqual(self.folded(path), {"train": 3, "train;end: a": 2, "train;$a.py:1 f": 2,
                                             "train;Total time": 1, "train;g (a.py:3)": 1})

    def test_the_summary_has_totals_and_no_advice_on_training(self):
        path = self.save([span("outer", 0, 9), span("inner", 1, 3), span("inner", 5, 4)])
        (headline,) = cli_json("summary", path)[0]["headlines"]
        self.assertEqual(headline["title"], "inner has the most self time: 7.00 µs")

    def folded(self, path):
        lines = [line.rsplit(" ", 1) for line in cli("folded", path).stdout.splitlines()]
        return {stack: int(weight) / US for stack, weight in lines}

    def test_an_asynchronous_span_is_no_work(self):
        path = self.save([span("work", 1, 2), entry("b", "wait", 0, id=1, cat="c"),
                          entry("e", "wait", 9, id=1, cat="c")])
        self.assertEqual(self.folded(path), {"work": 2})
        self.assertEqual([row["name"] for row in cli_json("top", path)], ["wait", "work"])

    def test_viztracer_names_are_frames(self):
        trace = [span("<module> (C:\\my (old) code\\a.py:1)", 0, 9, cat="fee"),
                 span("A.f (/b.py:12)", 1, 5, cat="FEE"), span("builtins.len", 2, 1, cat="fee")]
        outer, inner = ("<module>", "C:\\my (old) code\\a.py", 1), ("A.f", "/b.py", 12)
        stacks = [[(frame["function"], frame["file"], frame["line"]) for frame in row["stack"]]
                  for row in cli_json("events", "--stack", self.save(trace))]
        self.assertEqual(stacks, [[outer], [outer, inner], [outer, inner]])

    def test_the_sums_of_clang_are_not_counted_again(self):
        trace = {"traceEvents": [span("Frontend", 1, 5), span("Total Frontend", 0, 5, tid=2)],
                 "beginningOfTime": 10**15}
        self.assertEqual(self.folded(self.save(trace)), {"Frontend": 5})
        self.assertEqual([row["name"] for row in cli_json("top", self.save(trace))], ["Frontend"])
        trace["traceEvents"].append(span("Total Backend", 0, 9, tid=3))
        self.assertIn("\nFrontend has the most self time", cli("summary", self.save(trace)).stdout)


class Commands(TraceTest):
    def test_each_serves_every_dialect(self):
        counters = self.save([entry("C", "heap", 1, args={"used": 1})])
        names = ["clang", "node", "viztracer", "torch-odd-names"]
        for path in [counters, *(DATA / f"chrome/{name}.json.gz" for name in names)]:
            with self.subTest(path.name):
                cli("summary", path)
                cli("events", "--stack", "--derived", path)
                cli("top", "--by", "line", path)
                cli("render", "--output", self.dir / "picture.svg", path)
                self.assertEqual(cli_json("steps", path), [])


class Kineto(TraceTest):
    def test_without_steps_it_is_told_of_its_own_profiler(self):
        text = cli("summary", self.save([span("aten::mm", 1, 1, cat="cpu_op")])).stdout
        self.assertIn("prof.step()", text)
        self.assertNotIn("jax", text)

    def test_the_category_decides_the_device(self):
        trace = [span("op", 1, 1, cat="cpu_op", pid=77, tid=77),
                 span("own", 1, 1, pid="Spans", tid=""),
                 span("k", 2, 1, cat="kernel", pid=2, tid=0),
                 span("c", 3, 1, cat="Memcpy", pid=0, tid=7),
                 metadata("process_name", 5, 0, name="GPU 5")]
        self.assertEqual(self.events(trace, "name", "device", "track"), [
            ("c", "/device:GPU:0", "stream 7"), ("k", "/device:GPU:2", "stream 0"),
            ("op", "/host:CPU", "thread 77"), ("own", "/host:CPU", "")])


class Jax(TraceTest):
    def test_an_op_on_the_pool_lasts_until_the_end_of_its_name(self):
        trace = [metadata("process_name", 1, 0, name="/host:CPU"),
                 span("dot.1", 0, 10, pid=1, tid=1, args={"hlo_op": "dot.1"}),
                 span("end: dot.2", 50, 1, pid=1, tid=2), span("end: dot.1", 90, 1, pid=1, tid=2)]
        totals = cli_json("top", "--by", "scope", self.save(trace))
        self.assertEqual([row["total_ps"] for row in totals], [90 * US])

    def test_it_has_the_steps_and_ops_of_its_capture(self):
        expected = json.loads((DATA / "chrome/expected.json").read_text())[JAX.name]
        describe = itemgetter("name", "number", "start_ps")
        self.assertEqual(list(map(describe, cli_json("steps", JAX))),
                         list(map(describe, expected["steps"])))
        totals = cli_json("top", "--by", "category", JAX)
        self.assertEqual(sum(row["count"] for row in totals), expected["n_ops"])
