# SPDX-License-Identifier: MIT
"""What counts as an op, a device and a gap, worked out on paper. Times are microseconds."""

from analysed import PARTS
from harness import TestCase
from sketch import Sketch
from xspace import US


class Ops(TestCase):
    def test_gpu_transfers(self):
        s = Sketch()
        s.kernel("gemm", 0, 1)
        s.kernel("__amd_rocclr_fillBufferAligned.kd", 1, 2)
        s.kernel("__amd_rocclr_copyBufferRect.kd", 3, 4)
        s.add("/device:GPU:0", "Stream #1", "clear", 7, 8, Memset_details="num_bytes:4")
        self.assertEqual(s.answers().devices(*PARTS), [(15, 1, 0, 14, 0)])

    def test_tpu_transfers_and_communication(self):
        s = Sketch()
        categories = ["loop fusion", "host send", "host send-done", "host recv", "copy-done",
                      "send", "recv-done"]
        for i, category in enumerate(categories):
            s.tpu(f"op.{i}", 2**i - 1, 2**i, hlo_category=category)
        self.assertEqual(s.answers().devices(*PARTS), [(127, 1, 32 + 64, 2 + 4 + 8 + 16, 0)])

    def test_only_ops_inside_an_op_take_time_off(self):
        s = Sketch()
        s.cpu_op("while.1", 0, 100, tf_op="outer/while:")
        s.host("ThunkExecutor::Execute", 5, 90, "worker")
        s.cpu_op("dot.2", 10, 30, tf_op="inner/dot:")
        s.host("Await", 15, 20, "worker")
        found = s.answers()
        self.assertEqual(found.top("scope"), [("outer", 70), ("inner", 30)])
        self.assertEqual(found.devices("compute_ps"), [100])

    def test_an_op_on_the_pool_lasts_until_its_end_event(self):
        s = Sketch()
        s.cpu_op("dot.1", 0, 2, tf_op="pooled/dot:", _pt=0, _p=1)
        s.host("end: dot.1", 50, 1, "pool", _ct=0, _c=1)
        # It starts before the dot is done, but outside the dot's event, so it is no child.
        s.cpu_op("add.2", 10, 5, tf_op="beside/add:")
        s.cpu_op("exp.3", 60, 20, tf_op="inline/exp:", _pt=0, _p=2)
        s.host("end: exp.3", 78, 1, "worker", _ct=0, _c=2)
        found = s.answers()
        self.assertEqual(found.top("scope"), [("pooled", 50), ("inline", 20), ("beside", 5)])
        self.assertEqual(found.devices(*PARTS), [(80, 70, 0, 0, 10)])

    def test_an_op_on_the_pool_is_done_once_its_device_communicates(self):
        s = Sketch()
        s.cpu_op("dot.1", 0, 2, tf_op="pooled/dot:", _pt=0, _p=1)
        s.cpu_op("psum.2", 10, 90, thread="pool", hlo_category="all-reduce", tf_op="sync/psum:")
        s.host("end: dot.1", 100, 1, "pool", _ct=0, _c=1)
        found = s.answers()
        self.assertEqual(found.devices(*PARTS, "hidden_communication_ps"), [(100, 10, 90, 0, 0, 0)])
        self.assertEqual(found.top("scope"), [("sync", 90), ("pooled", 10)])

    def test_kernels_that_overlap_in_part_are_no_overrun(self):
        s = Sketch()
        s.kernel("a", 0, 10)
        s.kernel("b", 9, 10)
        s.kernel("c", 2, 3, stream=2)
        found = s.answers()
        self.assertEqual(found.top("scope", "total_ps"), [23])
        self.assertEqual(found.devices(*PARTS), [(19, 19, 0, 0, 0)])
        self.assertNotIn("kernel-overruns", found.warnings())


class Devices(TestCase):
    def test_virtual_devices_may_share_a_thread(self):
        s = Sketch()
        s.marker(0, 0, 100)
        for ordinal, start, duration in [(0, 0, 20), (1, 20, 20), (2, 40, 60)]:
            s.cpu_op("dot.1", start, duration, "jit_f", run_id=1, device_ordinal=ordinal,
                     tf_op="f/dot:")
        found = s.answers()
        self.assertEqual(found.devices("device", "compute_ps", "lag", "straggler"), [
            ("/host:CPU:0", 20, 0, False), ("/host:CPU:1", 20, 0, False),
            ("/host:CPU:2", 60, 2, True)])
        self.assertCountEqual(found.gaps("device", "start_ps", "duration_ps"), [
            ("/host:CPU:0", 20, 80), ("/host:CPU:1", 0, 20), ("/host:CPU:1", 40, 60),
            ("/host:CPU:2", 0, 40)])
        self.assertCountEqual(found.derived("XLA Modules"),
                              [("jit_f(1)", 0, 20), ("jit_f(1)", 20, 20), ("jit_f(1)", 40, 60)])
        self.assertEqual(found.query("SELECT DISTINCT device FROM events"), [("/host:CPU",)])

    def test_one_ordinal_is_just_the_cpu(self):
        s = Sketch()
        s.cpu_op("dot.1", 0, 10, device_ordinal=3)
        s.cpu_op("dot.1", 5, 10, thread="other", device_ordinal=3)
        self.assertEqual(s.answers().devices("device", "compute_ps"), [("/host:CPU", 15)])

    def test_a_gpu_that_only_communicates_takes_part(self):
        s = Sketch()
        s.kernel("ncclDevKernel_AllReduce", 10, 30)
        s.cpu_op("dot.1", 0, 100)
        self.assertEqual(s.answers().devices("device", *PARTS),
                         [("/device:GPU:0", 30, 0, 30, 0, 0)])

    def test_a_gpu_that_only_copies_does_not_lengthen_a_step(self):
        s = Sketch()
        s.marker(0, 0, 10)
        s.kernel("gemm", 5, 20, **s.launch(1))
        s.copy(5, 500, gpu=1, **s.launch(3))
        self.assertEqual(s.answers().steps(), [25])

    def test_a_straggler_lags_beyond_noise(self):
        for durations, expected in [([10, 90, 10, 10], False), ([30, 31, 29, 30], True)]:
            s = Sketch()
            for step, duration in enumerate(durations):
                s.marker(step, 100 * step, 100)
                for gpu in range(3):
                    s.kernel("gemm", 100 * step + 5, duration if gpu == 1 else 20, gpu=gpu,
                             **s.launch(100 * step + gpu))
            self.assertEqual(s.answers().devices("lag", "straggler"),
                             [(0, False), (0.5, expected), (0, False)])

    def tpu_with_its_own_clock(self, drawn):
        s = Sketch()
        for run, (start, duration) in enumerate(drawn):
            s.tpu("jit_f(1)", start, duration, "XLA Modules", run_id=run)
            s.tpu("fusion", start, duration, tf_op="f/add:",
                  device_offset_ps=(7 + 1000 * run) * US, device_duration_ps=800 * US)
        return s.answers()

    def test_a_tpu_s_own_clock(self):
        found = self.tpu_with_its_own_clock([(500, 1500), (2100, 300), (2500, 800)])
        self.assertEqual(found.steps("start_ps", "duration_ps"),
                         [(500, 1000), (1500, 1000), (2500, 800)])
        self.assertEqual(found.devices(*PARTS), [(2800, 2400, 0, 0, 400)])
        self.assertEqual(found.top("scope", "total_ps", "min_ps", "max_ps"), [(2400, 800, 800)])
        self.assertEqual(found.gaps("duration_ps"), [200, 200])
        self.assertIn("device-clock", found.notes())

    def test_clocks_that_agree_need_no_word(self):
        found = self.tpu_with_its_own_clock([(500, 800), (1500, 800.001), (2500, 800)])
        self.assertEqual(found.steps(), [1000, 1000, 800])
        self.assertNotIn("device-clock", found.notes())


class Gaps(TestCase):
    def test_a_gap_lasts_a_microsecond(self):
        s = Sketch()
        for start in (0, 10.999, 21.999):
            s.kernel("gemm", start, 10)
        self.assertEqual(s.answers().gaps("start_ps", "duration_ps"), [(20.999, 1)])

    def test_and_a_thousandth_of_the_median_step(self):
        s = Sketch()
        s.marker(0, 0, 10000)
        for start, end in [(0, 100), (109, 200), (210, 9900)]:
            s.kernel("gemm", start, end - start)
        self.assertEqual(s.answers().gaps("start_ps", "duration_ps"), [(9900, 100), (200, 10)])

    def test_gaps_lie_between_the_first_window_and_the_last(self):
        s = Sketch()
        s.kernel("warm_up", 0, 10)
        for number, start in enumerate([100, 300]):
            s.marker(number, start, 50)
            s.kernel("gemm", start + 5, 43)
        s.kernel("save", 900, 10)
        found = s.answers()
        self.assertEqual(found.gaps("start_ps", "duration_ps"), [(148, 157), (100, 5), (348, 2)])
        self.assertEqual(found.devices(*PARTS, "outside_ps"), [(100, 86, 0, 0, 14, 20)])
        self.assertIn("outside-steps", found.notes())

    def cause(self, *events):
        """Of a gap from 1000 to 2000. An event is (thread, name, duration, stats), from 1000."""
        s = Sketch()
        s.kernel("a", 0, 1000)
        s.kernel("b", 2000, 1000)
        s.host("PjitFunction(other)", 0, 1, "a")
        for start in (0, 2):
            s.host("PjitFunction(f)", start, 1, "main")
        for thread, name, duration, stats in events:
            s.host(name, 1000, duration, thread, **stats)
        return s.answers().gaps("name")

    def test_the_order_of_causes(self):
        events = [("d", "backend_compile", 1000, {}), ("c", "IteratorGetNext", 900, {}),
                  ("main", "load_batch", 800, {}), ("a", "decode", 700, {}),
                  ("b", "Executor::Run", 600, {})]
        for first, event in enumerate(events):
            self.assertEqual(self.cause(*events[first:]), [event[1]])

    def test_an_op_that_waits_for_input_is_no_work(self):
        s = Sketch()
        s.host("a:MatMul", 0, 100, "worker")
        s.host("IteratorGetNext:IteratorGetNext", 100, 900, "worker")
        s.host("b:MatMul", 1000, 100, "worker")
        self.assertEqual(s.answers().gaps("name", "duration_ps"),
                         [("IteratorGetNext:IteratorGetNext", 900)])

    def test_the_shortest_that_covers_half(self):
        self.assertEqual(self.cause(("main", "epoch", 1900, {}), ("main", "load", 500, {}),
                                    ("main", "open", 499, {})), ["load"])
        self.assertEqual(self.cause(("main", "open", 499, {})), [None])

    def test_what_is_plumbing(self):
        other = ("a", "decode", 900, {})
        names = ["Client::Run", "EagerExecute", "TFE_Py_Execute", "PJRT_Buffer_Ready",
                 "FunctionRun", "ThenExecuteCallback", "DoEnqueueProgram"]
        for name, stats in [*((name, {}) for name in names), ("f", {"tf_function_call": "x"})]:
            self.assertEqual(self.cause(("main", name, 600, stats), other), ["decode"], name)
        self.assertEqual(self.cause(("b", "Iterator::Map", 600, {}), other), ["Iterator::Map"])

    def test_a_marker_is_plumbing(self):
        s = Sketch()
        s.marker(0, 0, 100)
        s.kernel("gemm", 80, 20)
        s.host("decode", 0, 300, "reader")
        self.assertEqual(s.answers().gaps("name"), ["decode"])

    def test_causes_allow_for_an_early_clock(self):
        s = Sketch()
        s.kernel("a", 0, 100, **s.launch(5000))
        s.kernel("b", 300, 100, **s.launch(5295))
        s.host("too_early", 100, 200)
        s.host("load_batch", 5100, 190)
        self.assertEqual(s.answers().gaps("duration_ps", "name"), [(200, "load_batch")])


class SlowSteps(TestCase):
    def cause(self, *events):
        """Of the third of five steps, which grows from 100 to 1100 and starts at 200."""
        s = Sketch()
        for number, start in enumerate([0, 100, 200, 1300, 1400]):
            s.marker(number, start, 1100 if number == 2 else 100)
        for thread, name, start, duration in events:
            s.host(name, start, duration, thread)
        return s.answers().steps("cause", "cause_ps")[2]

    def test_growth_is_the_largest_on_one_track(self):
        waits = [(f"pool {i}", "wait", 200, 600) for i in range(4)]
        self.assertEqual(self.cause(("python", "save", 200, 1000), *waits), ("save", 1000))

    def test_a_compilation_of_half_the_growth_comes_first(self):
        wait = ("python", "wait", 200, 1000)
        inside = ("pool", "optimise", 210, 480)
        self.assertEqual(self.cause(wait, ("pool", "backend_compile", 200, 500), inside),
                         ("backend_compile", 500))
        self.assertEqual(self.cause(wait, ("pool", "backend_compile", 200, 499), inside),
                         ("wait", 1000))

    def test_compilations_that_only_overlap_are_two(self):
        s = Sketch()
        s.host("backend_compile", 0, 100)
        s.host("FusionCompiler::Compile", 10, 20, "pool")
        s.host("backend_compile", 50, 100, "other")
        self.assertEqual(s.answers().compilations("start_ps"), [0, 50])
