# SPDX-License-Identifier: MIT
"""Runs, and the steps and spans that follow from them. Times are microseconds."""

from analysed import PARTS
from harness import TestCase
from sketch import Sketch

SPAN = "start_ps", "duration_ps"


def spans(found, row):
    return [span[1:] for span in found.derived(row)]


def modules_in_turn(names, **durations):
    """A run of one kernel for each letter, every 100. It takes 10 unless its module is listed."""
    s = Sketch()
    for i, name in enumerate(names.replace(" ", "")):
        s.kernel("fusion", 100 * i, durations.get(name, 10), f"jit_{name}")
    return s


class Runs(TestCase):
    def test_a_run_id_tells_runs_apart(self):
        s = Sketch()
        for i, run in enumerate([1, 1, 1, 1, 2, 2]):
            s.cpu_op("ab"[i % 2], 10 * i, 10, "jit_f", run_id=run)
        self.assertEqual(spans(s.answers(), "XLA Modules"), [(0, 40), (40, 20)])

    def test_a_first_op_that_repeats_at_once(self):
        s = Sketch()
        for i, name in enumerate("aabaab"):
            s.kernel(name, 10 * i, 10, "jit_f")
        self.assertEqual(spans(s.answers(), "XLA Modules"), [(0, 30), (30, 30)])

    def test_the_kernels_of_one_instruction_differ_by_name(self):
        s = Sketch()
        for i, name in enumerate(["pad", "conv"] * 2):
            s.kernel(name, 10 * i, 10, "jit_f", hlo_op="conv.1")
        found = s.answers()
        self.assertEqual(spans(found, "XLA Modules"), [(0, 20), (20, 20)])
        self.assertEqual(spans(found, "XLA Ops"), [(0, 20), (20, 20)])

    def test_a_run_spans_streams_and_has_a_span_on_each(self):
        s = Sketch()
        for start in (0, 100):
            s.kernel("a", start, 10, "jit_f")
            for i, name in enumerate("bcb"):
                s.kernel(name, start + 10 + 10 * i, 10, "jit_f", stream=2)
        found = s.answers()
        self.assertEqual(found.steps(*SPAN), [(0, 100), (100, 40)])
        self.assertEqual(sorted(spans(found, "XLA Modules")),
                         [(0, 10), (10, 30), (100, 10), (110, 30)])

    def test_calls_and_launches_on_different_threads(self):
        s = Sketch()
        for start in (0, 100):
            s.host("jit_f:XLA GPU module", start, 20)
            s.host("jit_g:XLA GPU module", start + 4, 1, "other")
            for i, name in enumerate("abab"):
                s.kernel(name, start + 10 + 10 * i, 10, "jit_f",
                         **s.launch(start + 1 + 2 * i, "hip"))
        self.assertEqual(spans(s.answers(), "XLA Modules"), [(10, 40), (110, 40)])

    def test_a_tpu_run_lasts_from_its_first_op_to_its_last(self):
        s = Sketch()
        for start in (0, 100):
            s.tpu("jit_f(1)", start, 90, "XLA Modules")
            s.tpu("fusion", start + 20, 50)
        self.assertEqual(s.answers().steps(*SPAN), [(20, 100), (120, 50)])


class Inference(TestCase):
    def test_a_module_compiled_again_is_still_one(self):
        s = Sketch()
        for run, program in enumerate([1, 1, 2, 1]):
            s.cpu_op("dot.1", 100 * run, 50, "jit_f", run_id=run, program_id=program)
        self.assertEqual(s.answers().steps(), [100, 100, 100, 50])

    def test_one_run_is_no_loop(self):
        found = modules_in_turn("a").answers()
        self.assertEqual((found.steps(), found.devices(*PARTS)), ([], [(10, 10, 0, 0, 0)]))

    def test_small_modules_join_the_step_of_the_main_one(self):
        found = modules_in_turn("i mx m my m", m=50).answers()
        self.assertEqual(found.steps(*SPAN), [(100, 200), (300, 100), (400, 200), (600, 50)])
        self.assertEqual(found.devices("compute_ps", "outside_ps"), [(220, 10)])
        self.assertIn("outside-steps", found.notes())

    def test_steps_must_hold_two_thirds(self):
        self.assertEqual(modules_in_turn("i m m", i=30, m=30).answers().steps(), [100, 30])
        self.assertEqual(modules_in_turn("i m m", i=31, m=30).answers().steps(), [])

    def test_a_cycle_begins_with_its_first_module_whatever_the_anchor(self):
        for anchor in "abcde":
            found = modules_in_turn("abcde" * 4, **{anchor: 12}).answers()
            self.assertEqual(found.steps("start_ps"), [0, 500, 1000, 1500], anchor)
            self.assertEqual(found.steps()[-1], 412 if anchor == "e" else 410)

    def test_a_cycle_between_setting_up_and_saving(self):
        found = modules_in_turn("xy abcd abcd abcd z", c=12).answers()
        self.assertEqual(found.steps(*SPAN), [(200, 400), (600, 400), (1000, 310)])
        self.assertEqual(found.devices("outside_ps"), [30])

    def test_a_cycle_with_an_occasional_extra(self):
        found = modules_in_turn("abcd abcd l abcd abcd", a=12).answers()
        self.assertEqual(found.steps(), [400, 500, 400, 310])

    def test_no_cycle_where_the_pieces_differ(self):
        self.assertEqual(modules_in_turn("abcd aefg ahij aklm a", a=11).answers().steps(), [])

    def test_shapes_of_one_product(self):
        shapes = "aaa bbb ccc ddd"
        self.assertEqual(modules_in_turn(shapes).answers().steps(), [])
        self.assertEqual(modules_in_turn(shapes, b=50).answers().steps(), [])
        self.assertEqual(modules_in_turn(shapes, b=60).answers().steps(*SPAN),
                         [(300, 100), (400, 100), (500, 60)])

    def test_the_device_with_the_most_runs_gives_the_steps(self):
        s = Sketch()
        for start in (130, 230):
            s.kernel("gemm", start, 20, "jit_f")
        for start in (0, 100, 200):
            s.kernel("gemm", start, 60, "jit_f", gpu=1)
        found = s.answers()
        self.assertEqual(found.steps(*SPAN), [(0, 100), (100, 100), (200, 60)])
        self.assertEqual(found.devices("duration_ps", "compute_ps"), [(260, 40), (260, 180)])


class Spans(TestCase):
    def scopes(self, s):
        return spans(s.answers(), "Framework Name Scope")

    def test_a_change_of_name_ends_the_deeper_levels(self):
        s = Sketch()
        for i, scope in enumerate(["f/a/x", "f/a/x", "f/b/x"]):
            s.kernel(f"k{i}", 10 * i, 10, tf_op=f"{scope}/add:")
        self.assertEqual(s.answers().derived("Framework Name Scope"), [
            ("f", 0, 30), ("a", 0, 20), ("x", 0, 20), ("b", 20, 10), ("x", 20, 10)])

    def test_a_step_ends_a_span(self):
        s = Sketch()
        for number in range(2):
            s.marker(number, 20 * number, 20)
            for i in range(2):
                s.host("dense/MatMul:MatMul", 20 * number + 10 * i, 10, "worker")
        self.assertEqual(self.scopes(s), [(0, 20), (20, 20)])

    def test_unnamed_time_adds_up(self):
        s, start = Sketch(), 0
        s.tpu("jit_f(1)", 0, 100, "XLA Modules")
        # The span's own time is 10, 11 and 12 when 6, 11 and 13 have passed unnamed.
        for i, duration in enumerate([10, 6, 1, 5, 1, 2, 1]):
            s.tpu(f"op.{i}", start, duration, tf_op=None if i % 2 else "f/add:")
            start += duration
        self.assertEqual(self.scopes(s), [(0, 23), (25, 1)])

    def test_a_copy_on_a_gpu_is_unnamed(self):
        for copy, expected in [(10, [(0, 40)]), (11, [(0, 10), (30, 10)])]:
            s = Sketch()
            s.kernel("a", 0, 10, tf_op="f/add:")
            s.copy(10, copy, tf_op="f/add:")
            s.kernel("b", 30, 10, tf_op="f/add:")
            self.assertEqual(self.scopes(s), expected)

    def test_gaps_are_measured_against_op_time(self):
        s = Sketch()
        # Gaps of 20 and 41, after 10 and 20 of op time.
        for start in (0, 30, 81):
            s.host("dense/MatMul:MatMul", start, 10, "worker")
        self.assertEqual(self.scopes(s), [(0, 40), (81, 10)])

    def test_gaps_do_not_matter_in_a_run_or_on_a_gpu(self):
        cpu, gpu = Sketch(), Sketch()
        for name, start in [("a", 0), ("b", 500)]:
            cpu.cpu_op(name, start, 10, "jit_f", run_id=1, tf_op="f/add:")
            gpu.kernel(name, start, 10, tf_op="f/add:")
        self.assertEqual((self.scopes(cpu), self.scopes(gpu)), ([(0, 510)], [(0, 510)]))

    def test_scope_ranges_cut_only_xla_ops(self):
        s = Sketch()
        for i, scope_range in enumerate([1, 1, 2]):
            s.kernel(f"k{i}", 10 * i, 10, "jit_f", hlo_op="dot.1", tf_op="f/dot:",
                     scope_range_id=scope_range)
        found = s.answers()
        self.assertEqual(spans(found, "XLA Ops"), [(0, 20), (20, 10)])
        for row in ("XLA Modules", "Framework Ops", "Framework Name Scope"):
            self.assertEqual(spans(found, row), [(0, 30)], row)
