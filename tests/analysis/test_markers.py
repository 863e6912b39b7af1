# SPDX-License-Identifier: MIT
"""Steps that a capture marks, and the work that belongs to them. Times are microseconds."""

from analysed import PARTS
from harness import TestCase, cli, cli_json
from sketch import Sketch

SPAN = "start_ps", "duration_ps"


def three_markers():
    """From 0, 100 and 200, lasting 50."""
    s = Sketch()
    for number in range(3):
        s.marker(number, 100 * number, 50)
    return s


class Issuing(TestCase):
    def owners(self, s):
        """The numbers of the steps that hold any compute."""
        return [number for number, compute in s.answers().splits("number", "compute_ps") if compute]

    def launched_by_a_runtime_thread(self, launch=210):
        s = three_markers()
        s.kernel("gemm", 1000, 10, **s.launch(launch, "runtime"))
        return s

    def test_a_launch_without_a_producer_goes_by_its_start(self):
        self.assertEqual(self.owners(self.launched_by_a_runtime_thread()), [2])

    def test_a_chain_of_threads(self):
        s = self.launched_by_a_runtime_thread()
        s.host("request", 10, 1, _pt=5, _p=1)
        s.host("schedule", 110, 9, "scheduler", _ct=5, _c=1)
        s.host("hand over", 112, 1, "scheduler", _pt=7, _p=1)
        s.host("run", 205, 20, "runtime", _ct=7, _c=1)
        self.assertEqual(self.owners(s), [0])

    def test_the_innermost_consumer_that_has_a_producer(self):
        s = self.launched_by_a_runtime_thread()
        s.host("request", 10, 1, _pt=5, _p=1)
        s.host("request", 110, 1, _pt=5, _p=2)
        for depth, context in enumerate([1, 2, 3]):
            s.host("run", 200 + depth, 30 - 2 * depth, "runtime", _ct=5, _c=context)
        self.assertEqual(self.owners(s), [1])

    def test_the_latest_producer_that_is_not_later(self):
        s = self.launched_by_a_runtime_thread()
        for start in (10, 110, 240):
            s.host("request", start, 1, _pt=5, _p=1)
        s.host("run", 205, 20, "runtime", _ct=5, _c=1)
        self.assertEqual(self.owners(s), [1])

    def test_a_producer_on_the_same_thread_is_not_followed(self):
        s = self.launched_by_a_runtime_thread()
        s.host("request", 10, 1, "runtime", _pt=5, _p=1)
        s.host("run", 205, 20, "runtime", _ct=5, _c=1)
        self.assertEqual(self.owners(s), [2])

    def test_the_search_stops_in_a_root(self):
        s = three_markers()
        s.host("prefetch", 10, 1, "reader", _pt=5, _p=1)
        s.host("take", 205, 20, _ct=5, _c=1)
        s.kernel("gemm", 1000, 10, **s.launch(210))
        self.assertEqual(self.owners(s), [2])

    def test_producers_in_a_circle(self):
        s = self.launched_by_a_runtime_thread()
        s.host("ping", 205, 20, "runtime", _ct=5, _c=1, _pt=5, _p=2)
        s.host("pong", 205, 20, "other", _ct=5, _c=2, _pt=5, _p=1)
        self.assertEqual(self.owners(s), [2])

    def test_the_earliest_event_of_a_cpu_run_is_its_launch(self):
        s = three_markers()
        s.host("ExecuteHelper", 110, 1, run_id=9)
        s.host("Finish", 210, 1, "client", run_id=9)
        s.cpu_op("dot.1", 1000, 10, "jit_f", run_id=9)
        self.assertEqual(self.owners(s), [1])

    def calls_without_a_run_id(self, *run_starts):
        s = three_markers()
        for start in (10, 110, 210):
            s.host("PjitFunction(f)", start, 9)
            s.host("CommonPjRtLoadedExecutable::ExecuteHelperOnSingleDevice", start + 1, 5)
        for run, start in enumerate(run_starts):
            s.cpu_op("dot.1", start, 4, "jit_f", run_id=run)
            s.host("ThunkExecutor::Execute (wait for completion)", start + 4, 0, "worker",
                   run_id=run)
        return s.answers()

    def test_cpu_runs_pair_up_with_calls_in_order(self):
        found = self.calls_without_a_run_id(1000, 2000, 3000)
        self.assertEqual(found.steps(), [1004, 1000, 1000])
        self.assertIn("guessed-launches", found.notes())
        self.assertNotIn("early-clock", found.notes())

    def test_a_cpu_run_from_before_the_capture_takes_no_call(self):
        self.assertEqual(self.calls_without_a_run_id(2, 1000, 2000, 3000).steps(),
                         [1004, 1000, 1000])

    def test_a_tpu_launch_matches_in_every_part(self):
        key = {"device_ordinal": 1, "queue_id": 2, "core_type": 0, "run_id": 3}
        for part, other in [("device_ordinal", 0), ("queue_id", 0), ("core_type", 1),
                            ("run_id", 3 + (1 << 26))]:
            s = three_markers()
            s.host("DoEnqueueProgram", 10, 1, **{**key, part: other})
            s.host("DoEnqueueProgram", 110, 1, **key)
            s.host("DoEnqueueProgram", 210, 1, **{**key, part: other})
            s.tpu("jit_f(1)", 1000, 10, "XLA Modules", 1, queue_id=2, run_id=3)
            s.tpu("fusion", 1000, 10, tpu=1)
            self.assertEqual(self.owners(s), [1], part)


class Marked(TestCase):
    def test_the_highest_level(self):
        s = three_markers()
        s.marker(7, 400, 50, "epoch", level=2)
        self.assertEqual(s.answers().steps("name", "number"), [("epoch", 7)])

    def test_a_marker_inside_another(self):
        s = three_markers()
        s.marker(9, 110, 10, "inner")
        self.assertEqual(s.answers().steps("number"), [0, 1, 2])

    def test_a_number_alone_is_no_marker(self):
        s = Sketch()
        s.host("log", 0, 10, step_num=1)
        self.assertEqual(s.answers().steps(), [])

    def test_markers_come_before_stored_steps(self):
        s = three_markers()
        s.kernel("gemm", 10, 10, **s.launch(1))
        s.add("/device:GPU:0", "Steps", "0", 10, 10)
        self.assertEqual(s.answers().steps("origin", "partial"), [("annotated", False)] * 3)

    def test_each_device_has_its_own_windows(self):
        s = three_markers()
        for gpu, launch, start, duration in [(0, 1, 10, 120), (1, 3, 10, 20), (0, 101, 130, 10),
                                             (1, 103, 110, 60), (0, 201, 210, 10)]:
            s.kernel("gemm", start, duration, gpu=gpu, **s.launch(launch))
        found = s.answers()
        self.assertEqual(found.steps(*SPAN), [(0, 130), (130, 40), (200, 50)])
        windows = [(int(device[-1]), *span) for device, *span in found.splits("device", *SPAN)]
        self.assertEqual(sorted(windows), [(0, 0, 130), (0, 130, 20), (0, 200, 50),
                                           (1, 0, 50), (1, 100, 70), (1, 200, 50)])

    def test_a_step_without_work_while_the_device_is_behind(self):
        s = three_markers()
        s.kernel("gemm", 10, 990, **s.launch(1))
        s.kernel("gemm", 1000, 500, **s.launch(201))
        found = s.answers()
        self.assertEqual(found.steps(), [1000, 0, 500])
        self.assertEqual(found.devices(*PARTS), [(1500, 1490, 0, 0, 10)])

    def test_work_issued_between_markers_is_outside(self):
        s = three_markers()
        s.kernel("gemm", 10, 10, **s.launch(1))
        s.kernel("metric", 70, 20, **s.launch(60))
        found = s.answers()
        self.assertEqual(found.steps(), [50] * 3)
        self.assertEqual(found.devices("compute_ps", "outside_ps"), [(10, 20)])

    def test_ops_without_a_launch_go_by_time_and_are_owned_up_to(self):
        s = three_markers()
        s.kernel("gemm", 110, 10)
        found = s.answers()
        self.assertEqual(found.splits("compute_ps"), [0, 10, 0])
        self.assertIn("unlinked-ops", found.notes())

    def test_markers_that_issued_nothing_yield_to_runs(self):
        s = three_markers()
        for start in (1000, 1200):
            s.kernel("gemm", start, 100, "jit_f", **s.launch(start - 5))
        found = s.answers()
        self.assertEqual(found.steps("origin", *SPAN),
                         [("inferred", 1000, 200), ("inferred", 1200, 100)])
        self.assertIn("ignored-markers", found.notes())

    def test_a_plain_loop_needs_no_notes(self):
        s = Sketch()
        for number, start in enumerate((0, 100, 200)):
            s.marker(number, start, 95)
            s.kernel("gemm", start + 5, 40, "jit_f", **s.launch(start + 1))
        self.assertEqual(s.answers().notes(), [])

    def test_time_between_steps_is_told(self):
        s = three_markers()
        for start in (0, 100, 200):
            s.kernel("gemm", start + 5, 40, "jit_f", **s.launch(start + 1))
        self.assertEqual(s.answers().notes(), ["between-steps"])

    def test_a_slow_step_among_those_of_its_name(self):
        s, start = Sketch(), 0
        for number, (name, duration) in enumerate([("train", 10), ("eval", 200)] * 4
                                                  + [("train", 50)]):
            s.marker(number, start, duration, name)
            start += duration
        self.assertEqual(s.answers().steps("outlier"), [False] * 8 + [True])


class Stored(TestCase):
    def add_steps(self, s, tpu, *steps):
        for name, start, duration in steps:
            s.tpu(name, start, duration, "Steps", tpu)
            s.tpu("fusion", start, duration, tpu=tpu)

    def test_steps_pair_up_by_name_and_the_longest_counts(self):
        s = Sketch()
        self.add_steps(s, 0, ("5", 100, 10), ("6", 230, 30))
        self.add_steps(s, 1, ("4", 0, 10), ("5", 110, 10), ("6", 220, 20))
        self.assertEqual(s.answers().steps("number", *SPAN),
                         [(4, 0, 110), (5, 100, 130), (6, 230, 30)])

    def test_the_group_comes_before_the_name(self):
        s = Sketch()
        for gpu, names in enumerate(["ab", "ba"]):
            for group, name in enumerate(names):
                s.kernel("gemm", 100 * group, 10 + gpu, gpu=gpu)
                s.add(f"/device:GPU:{gpu}", "Steps", name, 100 * group, 10 + gpu, group_id=group)
        self.assertEqual(s.answers().steps(*SPAN), [(0, 100), (100, 11)])

    def test_steps_keep_their_order_where_clocks_differ(self):
        s = Sketch()
        self.add_steps(s, 0, ("0", 5000, 10), ("1", 5110, 10), ("2", 5200, 20))
        self.add_steps(s, 1, ("0", 0, 10), ("1", 100, 10), ("2", 200, 10))
        self.assertEqual(s.answers().steps("number", "duration_ps", "partial"),
                         [(0, 110, False), (1, 100, False), (2, 20, True)])
        self.assertIn("steps-apart", s.answers().notes())

    def test_a_sparse_core_s_steps(self):
        s = Sketch()
        for number in range(2):
            for line, name in [("Steps", str(number)), ("Ops", "gather")]:
                s.add("/device:TPU:0 SparseCore 0", f"Sparse Core {line}", name, 100 * number, 40)
        self.assertEqual(s.answers().steps("origin", "duration_ps"),
                         [("stored", 100), ("stored", 40)])

    def test_the_last_step_is_never_an_outlier(self):
        s = Sketch()
        self.add_steps(s, 0, *((str(i), 100 * i, 900 if i == 4 else 90) for i in range(5)))
        self.assertEqual(s.answers().steps("median_ps", "outlier"), [(100, False)] * 5)

    def test_an_only_step_is_the_median(self):
        s = Sketch()
        self.add_steps(s, 0, ("0", 10, 70))
        self.assertEqual(s.answers().steps("duration_ps", "median_ps"), [(70, 70)])


class Calls(TestCase):
    def test_calls_are_joined_and_the_last_ends_with_its_last_consumer(self):
        s = Sketch()
        for call in range(3):
            s.host("FunctionRun", 100 * call, 5, _r=1, _pt=2, _p=call)
            s.host("ExecutorState::Process", 100 * call + 5, 60, "a", _ct=2, _c=call)
            s.host("ExecutorState::Process", 100 * call + 10, 20, "b", _ct=2, _c=call)
        self.assertEqual(s.answers().steps("origin", *SPAN, "partial"), [
            ("calls", 0, 100, False), ("calls", 100, 100, False), ("calls", 200, 65, True)])

    def test_calls_come_before_runs(self):
        s = Sketch()
        s.host("FunctionRun", 0, 20, _r=1)
        for run in range(3):
            s.kernel("gemm", 10 + 100 * run, 100, "jit_f", **s.launch(1 + 2 * run))
        self.assertEqual(s.answers().steps("origin", *SPAN), [("calls", 0, 310)])


class Named(TestCase):
    def capture(self):
        """Markers around two iterations each, which launch 1000 each."""
        s = Sketch()
        for i in range(4):
            if i % 2 == 0:
                s.marker(i // 2, 10 * i, 20)
            s.host("iteration", 10 * i, 10)
            s.host("iteration_count", 10 * i + 5, 1)
            s.kernel("gemm", 5 + 1000 * i, 1000, **s.launch(10 * i + 2))
        return s

    def test_a_name_replaces_the_markers(self):
        found = self.capture().answers("iteration")
        self.assertEqual(found.steps("name", "number", "origin"),
                         [("iteration", i, "named") for i in range(4)])
        self.assertEqual(found.steps(), [1005, 1000, 1000, 1000])
        self.assertEqual(found.query("SELECT count(*) FROM steps"), [(4,)])
        self.assertEqual([span[2] for span in found.derived("Steps")][:4], found.steps())

    def test_the_first_document_keeps_its_steps(self):
        first = self.capture().answers()
        second = type(first)(first.document.with_step_name("iteration"))
        self.assertEqual((len(second.steps()), first.steps()), (4, [2005, 2000]))

    def test_events_without_a_number_are_joined(self):
        s = Sketch()
        for start in (0, 100, 200):
            s.host("forward", start, 30)
        self.assertEqual(s.answers("forward").steps("duration_ps", "partial"),
                         [(100, False), (100, False), (30, True)])

    def test_markers_of_one_name_stay_markers(self):
        s = three_markers()
        s.marker(8, 60, 10, "eval")
        s.marker(9, 160, 20, "eval")
        self.assertEqual(s.answers("eval").steps("number", *SPAN, "partial"),
                         [(8, 60, 10, False), (9, 160, 20, False)])

    def test_a_kernel_starts_steps(self):
        s = Sketch()
        for start in (0, 100, 200):
            s.kernel("embed", start, 10)
            s.kernel("gemm", start + 10, 50)
        found = s.answers("embed")
        self.assertEqual(found.steps("origin", "start_ps"), [("named", 100 * i) for i in range(3)])
        self.assertEqual(found.splits("duration_ps", "compute_ps")[:2], [(100, 60)] * 2)

    def test_a_name_inside_itself_is_one_step(self):
        s = Sketch()
        for start in (0, 100):
            s.host("PjitFunction(f)", start, 100)
            s.host("PjitFunction(f)", start + 1, 98)
        self.assertEqual(s.answers("PjitFunction(f)").steps(*SPAN), [(0, 100), (100, 100)])

    def test_on_the_command_line(self):
        path = self.write("a.xplane.pb", self.capture())
        steps = cli_json("steps", "--step-name", "iteration", path)
        self.assertEqual([step["origin"] for step in steps], ["named"] * 4)
        self.assertIn("iteratoin", cli("steps", "--step-name", "iteratoin", path,
                                       status=None).stderr)
