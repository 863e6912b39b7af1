# SPDX-License-Identifier: MIT
"""Steps and device time of real GPU and TPU captures, against an independent reader."""

import functools
import json
import re

from analysed import PARTS, Answers, cells
from harness import TestCase, samples
from xspace import MS

ROWS = ("XLA Modules", "XLA Ops", "Framework Ops", "Framework Name Scope", "Source code")
TPU = "xprof-tpu-v6e.xplane.pb"


@functools.cache
def capture(name):
    return Answers.of(samples("timeline/public", name), 1)


class Public(TestCase):
    def check_each(self, key, check):
        """Calls check(found, expected) for each capture that has a value for the key."""
        known = json.loads(samples("timeline/expected/steps.json").read_text())
        names = [name for name in known if known[name].get(key) is not None]
        self.assertGreater(len(names), 3)
        for name in names:
            with self.subTest(name):
                check(capture(name), known[name])

    def test_origin_and_count(self):
        def check(found, expected):
            self.assertEqual(found.steps("origin"), [expected["origin"]] * expected["n_steps"])

        self.check_each("n_steps", check)

    def test_steps(self):
        def check(found, expected):
            self.assertEqual(found.steps("start_ps"), expected["step_start_ps"])
            self.assertEqual(found.steps("duration_ps"), expected["step_duration_ps"])
            self.assertEqual(found.steps("median_ps"),
                             [expected["median_step_ps"]] * expected["n_steps"])

        self.check_each("step_start_ps", check)

    def test_device_time(self):
        def check(found, expected):
            taking_part = {name: device for name, device in expected["devices"].items()
                           if device["takes_part"]}
            self.assertCountEqual(
                found.devices("device", *PARTS),
                [(name, *(device[key] for key in PARTS)) for name, device in taking_part.items()])
            self.assertEqual("early-clock" in found.notes(),
                             any(device["clock_early_ps"] for device in taking_part.values()))

        self.check_each("devices", check)

    def test_busy_time_is_inside_or_outside_steps(self):
        def check(found, expected):
            for name, duration, idle, outside in found.devices("device", "duration_ps", "idle_ps",
                                                               "outside_ps"):
                self.assertEqual(duration - idle + outside, expected["devices"][name]["busy_ps"])

        self.check_each("devices", check)

    def test_ops(self):
        def check(found, expected):
            counts = found.query("""SELECT device, count(*) FROM ops JOIN events ON id = event_id
                                    WHERE device LIKE '/device:%' GROUP BY 1""")
            self.assertEqual(dict(counts), {name: device["n_ops"]
                                            for name, device in expected["devices"].items()})
            for by in ("scope", "line", "category"):
                self.assertEqual(sum(found.top(by, "total_ps")), expected["op_time_ps"], by)

        self.check_each("op_time_ps", check)

    def test_derived_rows(self):
        def check(found, expected):
            for row, wanted in expected["derived"].items():
                durations = [span[2] for span in found.derived(row)]
                self.assertEqual({"count": len(durations), "longest_ps": max(durations)}, wanted,
                                 row)
            self.assertEqual(len(found.derived("XLA Modules")),
                             sum(d.get("n_runs", 0) for d in expected["devices"].values()))

        self.check_each("derived", check)

    def test_no_derived_span_is_too_long(self):
        def check(found, expected):
            longest = max(span[2] for row in ROWS for span in found.derived(row))
            self.assertLessEqual(longest, expected["longest_derived_span_bound_ps"])

        self.check_each("longest_derived_span_bound_ps", check)

    def test_gaps(self):
        def check(found, expected):
            keys = "device", "start_ps", "duration_ps", "name"
            gaps = found.gaps(*keys)
            self.assertEqual(gaps[:3],
                             [tuple(gap[key] for key in keys) for gap in expected["longest_gaps"]])
            self.assertEqual(len(gaps), min(20, expected["n_gaps"]))

        self.check_each("n_gaps", check)


class TpuClock(TestCase):
    def test_steps_are_even(self):
        durations = capture(TPU).steps()[:-1]
        self.assertGreaterEqual(round(min(durations) / MS, 1), 783.7)
        self.assertLessEqual(round(max(durations) / MS, 1), 784.4)
        self.assertNotIn(True, capture(TPU).steps("outlier"))
        self.assertIn("device-clock", capture(TPU).notes())

    def test_an_op_keeps_its_length(self):
        [(shortest, longest)] = capture(TPU).top("category", "min_ps", "max_ps",
                                                 name="broadcast_add_fusion.1")
        self.assertEqual((round(shortest / MS, 2), round(longest / MS, 2)), (8.15, 8.22))

    def test_rates_use_it(self):
        # Drawn with 108 ms. 10 GiB in 8.2 ms is 80% of the device's 1638 GB/s.
        event = capture(TPU).document.get_event(2430)
        self.assertEqual((event.get_name(), event.get_duration() // MS),
                         ("broadcast_add_fusion.1", 107))
        facts = dict(cells(event.list_facts(), "key", "value"))
        share = re.search(r"\(([\d.]+)%", facts["bytes_per_second"])
        self.assertAlmostEqual(float(share[1]), 80, delta=1)
