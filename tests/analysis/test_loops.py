# SPDX-License-Identifier: MIT
"""Properties of generated training loops, whose truth is known by construction."""

import functools
import itertools
import os
import random
from collections import Counter
from dataclasses import replace

from analysed import PARTS, cells
from harness import TestCase, cli
from loops import N_STEPS, Loop, Plan, Recording
from xspace import MS, US

# TRACERY_SEED tries other loops.
SEED = int(os.environ.get("TRACERY_SEED", 0))
ON_THE_HOST = ("annotated", "named", "calls")
SPLIT = (*PARTS, "hidden_communication_ps")


def make_plans():
    choose = random.Random(SEED)
    for backend, origin, ahead, many in itertools.product(
            ["cpu", "gpu", "tpu"], [*ON_THE_HOST, "stored", "inferred"], *[[False, True]] * 2):
        if (backend, origin) == ("cpu", "stored"):
            continue
        late = choose.random() < 0.5
        # Calls on several threads at once cannot tell a GPU's loop from its next run.
        repeats = 1 if backend == "gpu" and many and late else choose.randint(1, 2)
        yield Plan(choose.randrange(10**6), backend, origin, ahead,
                   n_devices=choose.randint(2, 3) if many else 1, late=late,
                   quirk=choose.random() < 0.5, repeats=repeats)


PLANS = list(make_plans())


def some(count, condition=lambda plan: True):
    """Another choice for each count."""
    return random.Random(SEED + count).sample(list(filter(condition, PLANS)), count)


@functools.cache
def run(plan):
    loop = Loop(plan)
    recording = Recording(loop)
    return loop, recording, recording.answers("iteration" if plan.origin == "named" else None)


def figures(plan):
    """All that should not depend on where clocks begin."""
    found = run(plan)[2]
    return (found.steps("duration_ps", "median_ps", "outlier"), found.splits("device", *SPLIT),
            found.devices("device", *SPLIT, "outside_ps", "lag", "straggler"),
            found.gaps("device", "duration_ps", "name"))


class Loops(TestCase):
    def check_each(self, plans, check):
        for plan in plans:
            with self.subTest(plan):
                loop, _, found = run(plan)
                check(loop, found)

    def test_steps(self):
        def check(loop, found):
            self.assertEqual(found.steps("start_ps", "duration_ps"),
                             [(start, end - start) for start, end in loop.steps()])
            lacks_its_wait = loop.plan.origin != "annotated"
            self.assertEqual(found.steps("number", "origin", "outlier", "partial"), [
                (step, loop.plan.origin, False, lacks_its_wait and step == N_STEPS - 1)
                for step in range(N_STEPS)])

        self.check_each(PLANS, check)

    def test_the_parts_of_each_step(self):
        def check(loop, found):
            splits = found.splits("device", "number", *SPLIT)
            self.assertCountEqual(splits, [
                (loop.name_of(device), step, *loop.split(device, *window))
                for device in loop.devices for step, window in enumerate(loop.windows(device))])
            for _, _, duration, *parts, _ in splits:
                self.assertEqual(sum(parts), duration)

        self.check_each(PLANS, check)

    def test_device_time(self):
        def check(loop, found):
            expected = []
            for device in loop.devices:
                splits = [loop.split(device, *window) for window in loop.windows(device)]
                expected.append((loop.name_of(device), *map(sum, zip(*splits)), 0, False))
            self.assertEqual(found.devices("device", *SPLIT, "outside_ps", "straggler"), expected)
            self.assertLessEqual(max(found.devices("duration_ps")),
                                 found.document.get_end() - found.document.get_start())

        self.check_each(PLANS, check)

    def test_gaps(self):
        def check(loop, found):
            shortest = max(US, found.steps("median_ps")[0] / 1000)
            stretches = [s for device in loop.devices for s in loop.idle_stretches(device)]
            self.assertEqual(found.gaps("duration_ps"),
                             sorted((s for s in stretches if s >= shortest), reverse=True)[:20])

        self.check_each(PLANS, check)

    def test_totals_by_scope(self):
        def check(loop, found):
            expected = Counter()
            for device in loop.devices:
                for op in loop.ops_of(device):
                    expected[op.scope] += op.end - op.start
            self.assertEqual(dict(found.top("scope")), expected)
            devices = found.devices("duration_ps", "idle_ps", "hidden_communication_ps")
            self.assertEqual(sum(duration - idle + twice for duration, idle, twice in devices),
                             sum(expected.values()))

        self.check_each(PLANS, check)

    def test_no_derived_span_crosses_a_run(self):
        def check(loop, found):
            runs = run(loop.plan)[1].drawn_runs
            for row in ("XLA Modules", "XLA Ops", "Framework Ops", "Framework Name Scope"):
                for name, start, duration in found.derived(row):
                    self.assertTrue(any(a <= start and start + duration <= b for a, b in runs),
                                    (row, name, start, duration))
            self.assertGreaterEqual(len(found.derived("Framework Name Scope")), 4 * len(runs))
            if loop.plan.backend != "tpu":
                has_two_streams = loop.plan.backend == "gpu" and loop.plan.quirk
                n_tracks = 2 if has_two_streams and loop.plan.n_devices > 1 else 1
                self.assertEqual(len(found.derived("XLA Modules")), n_tracks * len(runs))

        self.check_each(PLANS, check)

    def test_the_straggler_is_found(self):
        def check(loop, found):
            self.assertEqual(found.devices("straggler"),
                             [device == loop.plan.straggler for device in loop.devices])
            for device, lag in enumerate(found.devices("lag")):
                self.assertAlmostEqual(lag, 0.49 if device == loop.plan.straggler else 0,
                                       delta=0.03)

        plans = some(14, lambda plan: plan.n_devices > 1)
        self.check_each([replace(p, straggler=p.seed % p.n_devices) for p in plans], check)

    def test_slow_input_is_found(self):
        def check(loop, found):
            durations = [end - start for start, end in loop.steps()]
            self.assertEqual(found.steps(), durations)
            self.assertEqual(found.steps("outlier", "cause"), [
                (True, "load_batch") if duration > 20 * MS else (False, None)
                for duration in durations])
            self.assertEqual(found.gaps("name")[:loop.plan.n_devices],
                             ["load_batch"] * loop.plan.n_devices)

        self.check_each([replace(p, slow_step=2 + p.seed % 3) for p in some(20)], check)

    def test_it_does_not_matter_when_a_loop_begins(self):
        for plan in some(8):
            with self.subTest(plan):
                self.assertEqual(figures(replace(plan, zero=3600_000 * MS + 1)), figures(plan))

    def test_an_early_clock_changes_nothing(self):
        for plan in some(16, lambda plan: plan.backend != "cpu"):
            early = replace(plan, early=[7 * US, 3 * MS, 90 * MS][plan.seed % 3])
            with self.subTest(early):
                self.assertEqual(figures(early), figures(plan))
                self.assertIn("early-clock", run(early)[2].notes())
                self.assertNotIn("early-clock", run(plan)[2].notes())

    def test_a_gpu_that_only_copies_changes_nothing(self):
        for plan in some(15):
            with self.subTest(plan):
                self.assertEqual(figures(replace(plan, copying_gpu=True)), figures(plan))

    def test_diff_tells_slower_from_faster(self):
        def check(loop, found):
            slow_loop, _, slow = run(replace(loop.plan, scale=1.5, seed=loop.plan.seed + 1))
            usual, grown = (
                sum(op.end - op.start for device in each.devices for op in each.ops_of(device)
                    if op.name == "dot.1") / N_STEPS for each in (loop, slow_loop))
            for before, after, change, verdict in [(found, slow, grown - usual, "slower"),
                                                   (slow, found, usual - grown, "faster")]:
                for by, name in [("scope", "jit(f)/encoder"), ("category", "dot")]:
                    table = before.compare(after, by).get_table()
                    first = cells(table, "name", "verdict", "change")[0]
                    self.assertEqual(first[:2], (name, verdict))
                    self.assertAlmostEqual(first[2] / change, 1, delta=0.02)
            comparison = found.compare(slow)
            self.assertAlmostEqual(
                comparison.get_mean_step_after() / comparison.get_mean_step_before(), 1.45,
                delta=0.06)

        self.check_each(some(18), check)

    def test_the_gate_agrees(self):
        for plan in some(6):
            variants = [plan, replace(plan, seed=plan.seed + 1), replace(plan, scale=1.2)]
            usual, again, slow = (self.write(f"{i}.xplane.pb", Recording(Loop(variant)))
                                  for i, variant in enumerate(variants))
            gate = ["diff", "--fail-above", "5%"]
            if plan.origin == "named":
                gate += ["--step-name", "iteration"]
            with self.subTest(plan):
                cli(*gate, usual, slow, status=3)
                cli(*gate, slow, usual)
                cli(*gate, usual, again)
