# SPDX-License-Identifier: MIT
"""Small captures of situations that are easy to get wrong. Times are microseconds."""

from analysed import CASES, PARTS, Answers, cells
from harness import TestCase, cli
from xspace import MS, US

GPU_0, GPU_1 = "/device:GPU:0", "/device:GPU:1"


def path_of(name):
    return CASES / f"{name}.xplane.pb"


def case(name, unit_ps=US):
    return Answers.of(path_of(name), unit_ps)


class HostRunsAhead(TestCase):
    def check(self, name):
        found = case(name)
        self.assertEqual(found.steps("start_ps", "duration_ps"),
                         [(0, 1005), (1005, 1000), (2005, 1000), (3005, 1000)])
        self.assertEqual(found.devices(*PARTS), [(4005, 4000, 0, 0, 5)])
        self.assertEqual(found.steps("origin", "outlier"), [("annotated", False)] * 4)
        return found

    def test_gpu(self):
        self.check("async-gpu")

    def test_cpu(self):
        self.check("async-cpu")

    def test_tpu_that_enqueues_late(self):
        self.check("async-tpu-late-enqueue")

    def test_tpu_run_ids_have_27_bits(self):
        self.assertEqual(self.check("tpu-run-id-bits").query("SELECT count(*) FROM links"), [(4,)])

    def test_early_clock(self):
        found = case("tpu-early-clock")
        self.assertEqual(found.devices(*PARTS), [(800, 400, 0, 0, 400)])
        self.assertEqual(found.steps("start_ps", "duration_ps"),
                         [(400 + 1000 * i, 200) for i in range(4)])
        self.assertIn("early-clock", found.notes())

    def test_diff_sees_the_device(self):
        fast, slow = case("gpu-runs-behind", MS), case("gpu-runs-behind-slower", MS)
        self.assertEqual(fast.steps(), [101] + [100] * 5)
        self.assertEqual(slow.steps(), [201] + [200] * 5)
        keys = "name", "before", "after", "verdict"
        self.assertEqual(cells(fast.compare(slow).get_table(), *keys)[0],
                         ("gemm", 100 * MS, 200 * MS, "slower"))
        self.assertEqual(cells(slow.compare(fast).get_table(), *keys)[0],
                         ("gemm", 200 * MS, 100 * MS, "faster"))
        self.assertAlmostEqual(fast.compare(slow).get_mean_step_before() / MS, 100, delta=0.2)
        self.assertAlmostEqual(fast.compare(slow).get_mean_step_after() / MS, 200, delta=0.2)

    def test_the_gate_sees_the_device(self):
        fast, slow = path_of("gpu-runs-behind"), path_of("gpu-runs-behind-slower")
        cli("diff", "--fail-above", "5%", fast, slow, status=3)
        cli("diff", "--fail-above", "5%", slow, fast)


class TensorFlowSteps(TestCase):
    def test_a_call_lasts_until_its_work_is_done(self):
        found = case("tf-async-root")
        self.assertEqual(found.steps("duration_ps", "origin"), [(1000, "calls")])
        self.assertEqual(found.devices(*PARTS), [(1000, 900, 0, 0, 100)])
        self.assertIn("call-steps", found.notes())

    def test_stored_steps_come_before_calls(self):
        self.assertEqual(case("tf-stored-and-root").steps("duration_ps", "origin"),
                         [(1000, "stored")])

    def test_stored_steps_pair_up_by_group(self):
        found = case("tf-stored-late-device")
        self.assertEqual(found.steps("duration_ps", "partial"),
                         [(100, False), (100, False), (40, True)])
        self.assertEqual(found.devices("device", "compute_ps", "idle_ps", "straggler"),
                         [(GPU_0, 80, 60, False), (GPU_1, 120, 120, False)])

    def test_trace_context(self):
        self.assertEqual(case("tf-trace-context").steps("number", "duration_ps"),
                         [(7, 100), (8, 100), (9, 100)])


class InferredSteps(TestCase):
    def test_a_module_of_one_kernel(self):
        found = case("gpu-one-kernel")
        self.assertEqual(found.steps(), [100, 100, 50])
        self.assertEqual(found.steps("origin", "partial"),
                         [("inferred", False), ("inferred", False), ("inferred", True)])
        self.assertLessEqual({"inferred-steps", "partial-last-step"}, set(found.notes()))

    def test_a_loop_is_one_run(self):
        self.assertEqual(case("gpu-loop").steps(), [100, 100, 60])

    def test_an_eager_cycle(self):
        self.assertEqual(case("gpu-eager-cycle").steps("start_ps", "duration_ps"),
                         [(0, 100), (100, 100), (200, 100), (300, 90)])

    def test_the_last_step_is_not_the_median(self):
        self.assertEqual(case("gpu-last-step").steps("duration_ps", "median_ps"),
                         [(1000, 1000), (20, 1000)])

    def test_staggered_devices_do_not_lag(self):
        self.assertEqual(case("gpu-staggered").devices("compute_ps", "lag", "straggler"),
                         [(320, 0, False)] * 3)


class MisleadingMarkers(TestCase):
    def test_a_marker_that_ran_only_while_tracing(self):
        found = case("step-at-trace-time", MS)
        self.assertEqual(found.devices(*PARTS), [(120, 120, 0, 0, 0)])
        self.assertEqual(found.steps(), [])
        self.assertIn("ignored-markers", found.notes())

    def test_steps_on_two_threads(self):
        found = case("steps-on-two-threads", MS)
        self.assertEqual(found.devices(*PARTS), [(40, 32, 0, 0, 8)])
        self.assertEqual(found.steps(), [10] * 8)

    def test_joined_ranks_do_not_add_up(self):
        self.assertEqual(case("ranks-joined", MS).devices("duration_ps", "compute_ps"),
                         [(40, 12), (40, 32)])

    def test_train_and_eval_have_their_own_medians(self):
        found = case("train-and-eval", MS).steps("name", "median_ps", "outlier")
        self.assertEqual(found, ([("train", 10, False)] * 4 + [("eval", 200, False)]) * 2)


class Devices(TestCase):
    def test_a_gpu_that_only_copies(self):
        found = case("gpu-copy-only")
        self.assertEqual(found.devices("device", *PARTS), [(GPU_1, 380, 320, 0, 0, 60)])
        self.assertFalse(any(found.devices("lag", "straggler")[0]))
        self.assertEqual(set(found.splits("device") + found.gaps("device")), {GPU_1})
        self.assertIn(("only-copies", GPU_0), zip(found.notes(), found.notes("device")))

    def test_a_cpu_beside_a_gpu_that_only_copies(self):
        self.assertEqual(case("cpu-beside-copying-gpu").devices("device", "compute_ps"),
                         [("/host:CPU", 500)])

    def test_rocm_copies(self):
        self.assertEqual(case("gpu-rocm-copy").devices(*PARTS), [(100, 70, 0, 30, 0)])

    def test_receiving_from_the_host(self):
        self.assertEqual(case("tpu-host-recv").devices(*PARTS), [(100, 10, 0, 90, 0)])

    def test_sparse_cores(self):
        found = case("tpu-sparse-core")
        self.assertCountEqual(found.devices("device", "compute_ps"),
                              [("/device:TPU:0", 100), ("/device:TPU:0 SparseCore 0", 100)])
        self.assertEqual(found.top("scope", "total_ps"), [200])


class Totals(TestCase):
    def test_host_ops_that_launch_kernels(self):
        found = case("host-ops-in-totals")
        for by in ("scope", "line", "category"):
            self.assertEqual(found.top(by, "total_ps"), [100], by)
        self.assertIn("host-ops-left-out", found.notes())

    def test_host_ops_count_once_selected(self):
        # The launch inside the op is no op, so it takes nothing off.
        self.assertEqual(case("host-ops-in-totals").top("scope", device="/host:CPU"),
                         [("dense", 15)])

    def test_an_op_that_waits_for_its_pool(self):
        found = case("cpu-op-waits")
        self.assertEqual(found.top("scope"), [("jit(f)", 100)])
        self.assertEqual(found.devices("compute_ps"), [100])

    def test_a_name_inside_itself_counts_once(self):
        self.assertEqual(case("call-marked-twice", MS).top("name", "total_ps", "self_ps"),
                         [(50, 50)])

    def test_a_kernel_that_overruns(self):
        found = case("kernel-overruns", MS)
        expected = [("attention", 100, 100), ("norm", 9, 9)]
        keys = "name", "total_ps", "self_ps"
        self.assertEqual(found.top("name", *keys), expected)
        self.assertEqual(found.read(found.document.compute_kernel_totals(None, None), *keys),
                         expected)
        self.assertEqual(found.top("scope", "total_ps"), [109])
        self.assertEqual(found.devices(*PARTS), [(100, 100, 0, 0, 0)])
        self.assertIn("kernel-overruns", found.warnings())

    def test_command_buffers_keep_their_lines(self):
        for name in ("command-buffer", "command-buffer-off"):
            found = case(name, MS)
            self.assertEqual(found.top("line"), [("/src/net.py:11", 12), ("/src/net.py:10", 8)])
            self.assertEqual(found.steps(), [10, 10, 10, 6])
        self.assertEqual(cli("top", "--by", "line", path_of("command-buffer")).stderr, "")

    def test_a_command_buffer_of_unknown_kernels_names_the_flag(self):
        data = path_of("command-buffer").read_bytes()
        path = self.write("a.xplane.pb", data.replace(b"gemm_fusion_dot_1", b"cutlass_sm90_gemm"))
        found = Answers.of(path, MS)
        self.assertEqual(found.top("line"), [("(no source)", 12), ("/src/net.py:10", 8)])
        self.assertIn("--xla_gpu_enable_command_buffer=",
                      dict(zip(found.notes(), found.notes("text")))["command-buffer"])
        self.assertIn("--xla_gpu_enable_command_buffer=", cli("top", "--by", "line", path).stderr)


class DerivedSpans(TestCase):
    def test_a_span_does_not_snowball(self):
        self.assertEqual(case("tpu-span-snowball").derived("Framework Ops"),
                         [("add", 100 * i, 40) for i in range(10)])

    def test_a_span_does_not_cover_a_long_wait(self):
        self.assertEqual(case("tpu-span-over-wait").derived("Framework Ops"),
                         [("add", 0, 10), ("add", 25, 20)])

    def test_runs_stay_apart(self):
        self.assertEqual(case("gpu-runs-merged").derived("XLA Modules"),
                         [("jit_f(524)", 1000 * i, 20) for i in range(3)])

    def test_scope_ranges_do_not_cut_scopes(self):
        self.assertEqual(case("gpu-scope-ranges").derived("Framework Name Scope"),
                         [("jit(f)", 0, 40), ("layer", 0, 40)])

    def test_modules_without_an_id(self):
        self.assertEqual(case("gpu-module-identity").derived("XLA Modules"),
                         [("cluster_0", 0, 10), ("cluster_1", 20, 10)])


class Causes(TestCase):
    def test_gaps(self):
        self.assertEqual(case("gaps").gaps("duration_ps", "name"),
                         [(999.998, "IteratorGetNextOp::DoCompute")])

    def test_waiting_threads_do_not_add_up(self):
        steps = case("cause-waiting-threads").steps("outlier", "number", "cause", "cause_ps")
        self.assertEqual([step[1:] for step in steps if step[0]], [(2, "backend_compile", 1000)])

    def test_a_compilation_on_a_pool_is_one(self):
        found = case("recompile-on-pool", MS)
        steps = found.steps("outlier", "number", "cause", "cause_ps")
        self.assertEqual([step[1:] for step in steps if step[0]],
                         [(4, "backend_compile_and_load", 150)])
        self.assertEqual(found.compilations("name", "duration_ps"),
                         [("backend_compile_and_load", 150)])

    def test_a_link_to_another_process(self):
        self.assertEqual(case("link-other-process").query("SELECT count(*) FROM links"), [(1,)])
