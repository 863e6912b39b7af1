# SPDX-License-Identifier: MIT
"""From an event to its source."""

from analysed import JAX_TRAIN, Tracery, analyse, pick, rows
from harness import DATA, TestCase, cli, cli_json
from wire import message
from xspace import Space


class Stacks(TestCase):
    def stacks(self, space, *others):
        events = cli_json("events", "--stack", self.write("a.xplane.pb", bytes(space)), *others)
        return [e["stack"] and pick(e["stack"], "file", "line") for e in events], events

    def test_through_the_program(self):
        events = cli_json("events", "--stack", "--name", "dot.14", JAX_TRAIN)
        self.assertEqual(pick(events[0]["stack"], "file", "line", "function"), [
            ("/tmp/demo/train.py", 48, "<module>"), ("/tmp/demo/train.py", 37, "main"),
            ("/tmp/demo/train.py", 20, "train_step"), ("/tmp/demo/model.py", 57, "loss"),
            ("/tmp/demo/model.py", 53, "forward"),
        ])

    def test_python_calls_get_their_folder_from_the_programs(self):
        path = DATA / "timeline/jax-python.xplane.pb.zst"
        events = cli_json("events", "--stack", "--name", "$train.py:27 load_batch", path)
        self.assertEqual(pick(events[0]["stack"], "file", "line", "function")[-1],
                         ("/tmp/demo/train.py", 27, "load_batch"))

    def test_python_calls_get_their_folder_from_stack_frame_files(self):
        space = Space()
        space.plane("/host:CPU").line("python").event("$net.py:1 run", 0, 4)
        info = self.write("info.pb", message({1: "/work/net.py", 2: {1: "op@f", 2: {1: {2: 2}}}}))
        self.assertEqual(self.stacks(space, info)[0], [[("/work/net.py", 1)]])

        document, _ = analyse(self.write("b.xplane.pb", bytes(space)), info)
        tree = document.compute_call_tree(Tracery.Grouping.NAME, None, None)
        self.assertEqual(pick(rows(tree.list_lines(None)), "file", "line", "function"),
                         [("/work/net.py", 1, "run")])

    def test_source_stack_in_either_order(self):
        space = Space()
        line = space.plane("/device:TPU:0").line("XLA Ops")
        outer, inner = "C:\\my work\\main.py:1:0", "a:b.py:2:4"
        line.event("old", 0, 1, source="a:b.py:2", source_stack=f"{outer}\n{inner}\n")
        line.event("new", 2, 1, source="a:b.py:2", source_stack=f"{inner}\n{outer}")
        line.event("bare", 4, 1, source="a:b.py:2").event("none", 6, 1)
        both = [("C:\\my work\\main.py", 1), ("a:b.py", 2)]
        self.assertEqual(self.stacks(space)[0], [both, both, both[1:], None])

    def test_a_cycle_and_bad_ids_in_the_frame_index(self):
        index = {1: ["m.py"], 3: [{1: 1, 3: 7}, {1: 9, 3: 8}], 4: [{1: 1, 2: 2}, {1: 2, 2: 1}]}
        instructions = [{1: "a", 7: {15: 1}}, {1: "b", 7: {15: 99}}]
        program = message({1: {3: [{2: instructions}], 17: index}})
        space = Space()
        space.plane("/host:metadata").metadata("f(5)", stats={"HLO Proto": program}, program_id=1)
        line = space.plane("/host:CPU").line("worker")
        line.event("a", 0, 1, hlo_op="a", program_id=1).event("b", 2, 1, hlo_op="b", program_id=1)
        self.assertEqual(self.stacks(space)[0], [[("", 8), ("m.py", 7)], None])

    def test_a_join_undoes_rewrites_and_owns_up_to_a_guess(self):
        keys = {"norm/mul@f": 1, "MatMul@g": 2, "Add@f": 3, "Add@g": 4, "Sub@_traced_save": 5}
        traces = [{1: key, 2: {1: [{2: line}]}} for key, line in keys.items()]
        debug = self.write("debug.pb", message({1: ["/src/m.py"], 2: traces}))
        space = Space()
        line = space.plane("/host:CPU").line("worker")
        for time, node in enumerate([
            "norm/ArithmeticOptimizer/ReplaceMulWithSquare_mul",
            "while/body/_1/while/StatefulPartitionedCall/MatMul", "Add", "Sub",
        ]):
            line.event(f"{node}:Op", 2 * time, 1)
        stacks, events = self.stacks(space, debug)
        self.assertEqual(stacks, [[("/src/m.py", n)] for n in (1, 2, 3)] + [None])
        self.assertEqual([e["stack_uncertain"] for e in events], [False, False, True, False])

    def test_annotate(self):
        scripts = DATA / "timeline/scripts"
        events = cli_json("events", "--stack", JAX_TRAIN)
        count = sum(
            1 for e in events
            if e["stack"] and pick(e["stack"][-1:], "file", "line") == [("/tmp/demo/model.py", 53)])
        top = {row["name"]: row for row in cli_json("top", "--by", "line", JAX_TRAIN)}
        self.assertEqual(top["/tmp/demo/model.py:53"]["count"], count)

        for arguments in ([scripts / "model.py"], ["--source-dir", scripts, "model.py"]):
            lines = cli_json("annotate", *arguments, JAX_TRAIN)
            self.assertEqual([line["text"] for line in lines],
                             (scripts / "model.py").read_text().splitlines())
            self.assertEqual(lines[52]["self_ps"], top["/tmp/demo/model.py:53"]["self_ps"])
        self.assertIn("other.py", cli("annotate", "other.py", JAX_TRAIN, status=1).stderr)
