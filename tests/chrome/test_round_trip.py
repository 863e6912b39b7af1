# SPDX-License-Identifier: MIT
"""An export opens again with the same events, links and counters, to the nanosecond."""

from collections import Counter

from harness import DATA, cli, cli_json, samples
from traces import TraceTest, entry, span

LINKS = "SELECT source_id, target_id, kind FROM links"
COUNTERS = "SELECT device, name, unit, time_ps, value FROM counters"


def to_ns(time_ps):
    return (abs(time_ps) + 500) // 1000 * (1 if time_ps >= 0 else -1)


def describe(path, with_hosts):
    def name_device(row):
        return f"{row['device']} {row['host']}" if with_hosts else row["device"]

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

    def check(self, path, with_hosts=False):
        """Gives the numbers of events, links and readings."""
        original = describe(path, with_hosts)
        for before, after in zip(original, describe(self.export(path), False)):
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
        self.assertTrue(all(self.check(DATA / "timeline/jax-two-hosts", with_hosts=True)[:2]))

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
