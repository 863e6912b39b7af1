# SPDX-License-Identifier: MIT
"""Derived tracks, on captures worked out on paper."""

from analysed import add_program, pick
from harness import TestCase, cli_json
from xspace import Space


class Derived(TestCase):
    def derive(self, space):
        tracks = {}
        for event in cli_json("events", "--derived", self.write("a.xplane.pb", bytes(space))):
            if event["derived"]:
                tracks.setdefault(event["track"], []).append(event)
        return {name: pick(e, "name", "start_ps", "duration_ps") for name, e in tracks.items()}

    def test_a_cpu_gets_every_row(self):
        space = Space()
        add_program(space, "jit_f", 3, [
            ("dot.1", "dot", "f/a/dot_general", "/src/m.py", 1),
            ("add.2", "add", "f/a/add_1", "/src/m.py", 1),
            ("exp.3", "exponential", "f/b/exp", "/src/m.py", 2),
        ])
        host = space.plane("/host:CPU")
        host.line("main").event("train", 0, 500, _r=1, step_num=9)
        line = host.line("worker")
        for name, start in [("dot.1", 0), ("add.2", 10), ("exp.3", 20), ("exp.3", 400)]:
            line.event(name, start, 10, hlo_op=name, hlo_module="jit_f", program_id=3, run_id=1)
        tracks = self.derive(space)

        self.assertEqual(tracks["Steps"], [("train 9", 0, 500)])
        self.assertEqual(tracks["XLA Modules"], [("jit_f(3)", 0, 410)])
        self.assertEqual([e[0] for e in tracks["XLA Ops"]], ["dot.1", "add.2", "exp.3"])
        self.assertEqual([e[0] for e in tracks["Framework Ops"]], ["dot_general", "add", "exp"])
        # Within a run, a gap ends no span.
        self.assertEqual(tracks["Framework Name Scope"],
                         [("f", 0, 410), ("a", 0, 20), ("b", 20, 390)])
        self.assertEqual(tracks["Source code"], [("m.py:1", 0, 20), ("m.py:2", 20, 390)])

    def test_a_gpu_parts_spans_by_group_and_keeps_stored_rows(self):
        space = Space()
        gpu = space.plane("/device:GPU:0")
        stream = gpu.line("Stream #1")
        for start, group in [(0, 0), (900, 0), (1000, 1)]:
            stream.event("k", start, 10, kernel_details="", tf_op="net/mul:Mul", group_id=group)
        stream.event("MemcpyH2D", 1100, 10, tf_op="copy/in:Send", group_id=1)
        gpu.line("TensorFlow Ops", id=-559038734).event("Mul", 0, 910)
        self.assertEqual(self.derive(space),
                         {"Framework Name Scope": [("net", 0, 910), ("net", 1000, 10)]})

    def test_thread_pool_regions(self):
        space = Space()
        line = space.plane("/host:CPU").line("worker")
        for time, what in [(5, "Stop"), (10, "Start"), (30, "Stop"), (40, "Start")]:
            line.event(f"ThreadpoolListener::{what}Region", time)
        self.assertEqual(self.derive(space),
                         {"Thread Pool": [("ThreadpoolListener::Region", 10, 20)]})
