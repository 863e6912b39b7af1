# SPDX-License-Identifier: MIT
"""An export opens again with the same events, links and counters, to the nanosecond."""

from collections import Counter

from harness import DATA, cli, cli_json, samples
from traces import TraceTest, entry, span
from xspace import Space

LINKS = "SELECT source_id, target_id, kind FROM links"
COUNTERS = "SELECT device, name, unit, time_ps, value FROM counters"


def to_ns(time_ps):
    return (abs(time_ps) + 500) // 1000 * (1 if time_ps >= 0 else -1)


def describe(path):
    def name_device(row):
        return row["host"], row["device"]

    events = {row["id"]: (name_device(row), row["track"], row["name"], to_ns(row["start_ps"]),
                          to_ns(row["start_ps"] + row["duration_ps"]))
              for row in cli_json("events", path)}
    links = [(events[row["source_id"]], events[row["target_id"]], row["kind"])
             for row in cli_json("query", LINKS, path)]
    counters = [(name_device(row), row["name"], row["unit"], to_ns(row["time_ps"]), row["value"])
                for row in cli_json("query", COUNTERS.replace("device", "host, device"), path)]
    return Counter(events.values()), Counter(links), Counter(counters)


class RoundTrip(TraceTest):
    def export(self, path, *options):
        copy = self.dir / "copy.json"
        cli("export", "--to", "chrome-json", "--output", copy, *options, path)
        return copy

    def check(self, path):
        """Gives the numbers of events, links and readings."""
        original = describe(path)
        for before, after in zip(original, describe(self.export(path))):
            self.assertEqual((list(before - after)[:3], list(after - before)[:3]), ([], []))
        return [sum(counts.values()) for counts in original]

    def test_a_capture(self):
        path = DATA / "timeline/jax-train.xplane.pb.zst"
        self.assertTrue(all(self.check(path)[:2]))
        (before,), (after,) = cli_json("info", path), cli_json("info", self.dir / "copy.json")
        self.assertEqual((after["origin_ns"], after["diagnostics"]), (before["origin_ns"], []))
        steps = cli_json("steps", self.dir / "copy.json")
        self.assertEqual([(step["name"], step["number"]) for step in steps],
                         [("train", number) for number in range(10)])

    def test_hosts_keep_their_own_links(self):
        self.assertTrue(all(self.check(DATA / "timeline/jax-two-hosts")[:2]))

    def test_ranks_keep_their_own_steps(self):
        def rank(number):
            steps = [span(f"ProfilerStep#{step}", 20 * step, 10 + number, cat="user_annotation")
                     for step in (1, 2)]
            return self.save({"distributedInfo": {"rank": number}, "traceEvents": steps},
                             f"rank{number}.json")

        copy = self.export(rank(0), rank(1))
        steps = [(step["host"], step["number"], step["duration_ps"] // 10**6)
                 for step in cli_json("steps", copy)]
        self.assertEqual(sorted(steps), [("rank 0", 1, 10), ("rank 0", 2, 10),
                                         ("rank 1", 1, 11), ("rank 1", 2, 11)])
        self.assertEqual(cli_json("info", copy)[0]["diagnostics"], [])

    def test_ops_that_are_known_by_their_long_names(self):
        space = Space()
        plane = space.plane("/host:CPU")
        line = plane.line("thread")
        for scope, start, duration in ("a", 0, 2000), ("b", 5000, 3000):
            plane.metadata(f"{scope}/MatMul:MatMul", display_name="MatMul")
            line.event(f"{scope}/MatMul:MatMul", start, duration)
        totals = cli_json("top", "--by", "scope", self.export(self.write("a.xplane.pb", space)))
        self.assertEqual({row["name"]: row["self_ps"] for row in totals}, {"a": 2000, "b": 3000})

    def test_chrome_traces(self):
        self.assertTrue(all(self.check(DATA / "chrome/torch-train.json.gz")[:2]))
        self.assertTrue(all(self.check(DATA / "chrome/node.json.gz")[::2]))

    def test_public_captures(self):
        for name in ("timeline/public/xprof-tpu-v6e.xplane.pb",
                     "timeline/public/xprof-gpu-multiworker.xplane.pb",
                     "chrome/public/kineto-counters.json"):
            with self.subTest(name):
                self.assertTrue(all(self.check(samples(name))[:2]))

    def test_events_that_do_not_nest_stay_on_their_track(self):
        trace = [span("a", 0, 10), span("b", 5, 10), span("c", 6, 1),
                 entry("b", "later", 1, id=1), entry("e", "later", 3, id=1)]
        totals = cli_json("top", "--by", "name", self.export(self.save(trace)))
        self.assertEqual({row["name"]: row["self_ps"] // 10**6 for row in totals},
                         {"a": 10, "b": 9, "c": 1, "later": 2})

    def test_a_part_has_the_samples_of_its_time(self):
        trace = [span("a", 0, 2), span("b", 4, 2), *(entry("C", "n", time, args={"v": time})
                                                     for time in (1, 5, 7))]
        copy = self.export(self.save(trace), "--name", "b")
        self.assertEqual(cli_json("query", "SELECT name, value FROM counters", copy),
                         [{"name": "n v", "value": 5}])
