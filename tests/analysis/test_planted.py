# SPDX-License-Identifier: MIT
"""Real JAX programs with planted problems, against their own timers. Times are milliseconds."""

from analysed import CASES, Answers, cells
from harness import TestCase, cli, cli_json, samples
from xspace import MS


def path_of(name):
    return CASES / f"{name}.xplane.pb.zst"


def recording(name):
    return Answers.of(path_of(name), MS)


class Planted(TestCase):
    def test_a_loop_that_never_waits(self):
        found = recording("fix-all")
        self.assertEqual(found.steps("number"), list(range(12)))
        self.assertAlmostEqual(sum(found.steps()), 115, delta=3)
        [(duration, compute)] = found.devices("duration_ps", "compute_ps")
        self.assertAlmostEqual(duration, 115, delta=3)
        self.assertGreater(compute, 0.8 * duration)

    def test_calls_that_carry_no_run_id(self):
        found = recording("ahead")
        self.assertEqual(found.steps("name", "origin"),
                         ([("train", "annotated")] * 4 + [("eval", "annotated")]) * 2)
        self.assertAlmostEqual(sum(found.steps()), 547.7, delta=5)
        self.assertEqual(found.devices("outside_ps"), [0])
        evaluations = [span for span in found.derived("XLA Modules") if "evaluate" in span[0]]
        for (_, start, duration), (step_start, step_duration) in zip(
                sorted(evaluations), found.steps("start_ps", "duration_ps")[4::5], strict=True):
            self.assertAlmostEqual(start + duration, step_start + step_duration)

    def test_an_op_on_the_pool_ends_before_its_successors(self):
        # Each run needs the result of the one before. The end event of a run's dot can come later,
        # because its thread first runs what follows.
        found = recording("ahead")
        last_ops = found.query("""SELECT start_ps + duration_ps FROM events
                                  WHERE name = 'multiply_subtract_fusion' ORDER BY 1""")
        steps = found.steps("name", "start_ps", "duration_ps")
        self.assertEqual([round(start + duration, 3) for name, start, duration in steps
                          if name == "train"], [round(end / MS, 3) for end, in last_ops])

    def test_no_straggler_among_even_devices(self):
        self.assertEqual(recording("even").devices("straggler"), [False] * 4)

    def test_the_straggler(self):
        found = recording("straggler")
        self.assertEqual(found.devices("device", "straggler"),
                         [(f"/host:CPU:{i}", i == 2) for i in range(4)])
        for exposed, hidden in found.devices("communication_ps", "hidden_communication_ps"):
            self.assertLess(hidden, 0.02 * exposed)

    def test_one_compilation_is_the_cause(self):
        found = recording("slow")
        self.assertAlmostEqual(sum(found.steps()), 1287, delta=3)
        [(name, duration)] = found.compilations("name", "duration_ps")
        self.assertEqual(name, "backend_compile_and_load")
        steps = found.steps("outlier", "number", "cause", "cause_ps")
        self.assertEqual([step[1:] for step in steps if step[0]], [(7, name, duration)])
        # The timer's 708 ms also hold tracing and lowering.
        self.assertTrue(500 < duration < 708, duration)

    def test_the_warm_up_call_gets_no_cost(self):
        lines = cli_json("annotate", CASES / "train.py", path_of("slow"))
        self.assertIn("train_step(params, *load_batch(0))", lines[49]["text"])
        self.assertEqual(lines[49]["total_ps"], 0)
        self.assertAlmostEqual(lines[31]["self_ps"] / MS / 12, 17.0, delta=0.1)

    def test_a_speed_up_passes_the_gate(self):
        slow, fixed = path_of("slow"), path_of("fix-all")
        cli("diff", "--fail-above", "5%", slow, fixed)
        cli("diff", "--fail-above", "5%", fixed, slow, status=3)
        changes = cells(recording("slow").compare(recording("fix-all"), "scope").get_table(),
                        "name", "verdict")
        self.assertIn("norm", changes[0][0])
        self.assertEqual(changes[0][1], "faster")

    def test_a_loop_without_markers(self):
        found = Answers.of(samples("planted/bare.xplane.pb.gz"), MS)
        steps = found.steps("duration_ps", "number", "outlier", "cause")
        self.assertEqual(len(steps), 12)
        # A step starts with its work, so the wait for the eighth run ends the seventh step.
        self.assertEqual(max(steps)[1:], (6, True, "backend_compile_and_load"))

    def test_steps_add_up_to_the_program_s_timer(self):
        for name, total in [("fix-line", 1028), ("fix-input", 736), ("fix-copy", 919),
                            ("async-sort", 292), ("default-python", 568), ("edit-before", 815),
                            ("edit-after", 440)]:
            found = Answers.of(samples(f"planted/{name}.xplane.pb"), MS)
            with self.subTest(name):
                self.assertEqual(len(found.steps()), 12)
                self.assertAlmostEqual(sum(found.steps()), total, delta=0.01 * total)
                self.assertEqual(found.devices("outside_ps"), [0])
