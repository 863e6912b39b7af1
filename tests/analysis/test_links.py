# SPDX-License-Identifier: MIT
"""The four kinds of link, and those that lead nowhere."""

from analysed import analyse, pick, rows
from harness import TestCase, cli_json
from xspace import Space, Unsigned

SQL = """SELECT a.name AS source, b.name AS target, kind FROM links
         JOIN events a ON a.id = source_id JOIN events b ON b.id = target_id ORDER BY 1, 2"""


class Links(TestCase):
    def links(self, *spaces):
        paths = [self.write(f"{i}.xplane.pb", bytes(space)) for i, space in enumerate(spaces)]
        return pick(cli_json("query", SQL, *paths), "source", "target", "kind")

    def test_launches_stay_within_their_file(self):
        spaces = [Space("a"), Space("b")]
        for name, space in zip("ab", spaces):
            host = space.plane("/host:CPU").line("main")
            host.event(f"launch {name}", 0, 1, correlation_id=5)
            host.event("lone", 2, 1, correlation_id=6)
            space.plane("/device:GPU:0").line("Stream #1").event(name, 5, 1, correlation_id=5)
        self.assertEqual(self.links(*spaces),
                         [("launch a", "a", "launch"), ("launch b", "b", "launch")])

    def test_the_type_is_part_of_a_context_and_ids_are_raw_bits(self):
        space = Space()
        line = space.plane("/host:CPU").line("main")
        line.event("a", 0, 1, _pt=0, _p=-1).event("b", 2, 1, _ct=0, _c=Unsigned(2**64 - 1))
        line.event("other type", 4, 1, _ct=2, _c=-1)
        line.event("x", 6, 1, _pt=1, _p=1, _ct=1, _c=2).event("y", 8, 1, _pt=1, _p=2, _ct=1, _c=1)
        self.assertEqual([link[:2] for link in self.links(space)],
                         [("a", "b"), ("x", "y"), ("y", "x")])

    def test_tpu_launches(self):
        space = Space()
        host = space.plane("/host:CPU").line("main")
        key = {"device_ordinal": 1, "queue_id": 0, "run_id": 3 + (1 << 28)}
        host.event("DoEnqueueProgram", 0, 1, key).event("CompleteCallbacks", 9, 1, key)
        for ordinal in (0, 1):
            modules = space.plane(f"/device:TPU:{ordinal}").line("XLA Modules")
            modules.event(f"on {ordinal}", 3, 1, run_id=3, queue_id=0, core_type=0)
        self.assertEqual([link[1:] for link in self.links(space)],
                         [("CompleteCallbacks", "tpu-launch"), ("on 1", "tpu-launch")])

    def test_a_flow_is_a_chain_in_time(self):
        space = Space()
        host = space.plane("/host:CPU")
        host.line("a").event("first", 0, 1, flow=9 << 2 | 2).event("last", 8, 1, flow=9 << 2 | 1)
        host.line("b").event("middle", 4, 1, flow=5 << 58 | 9 << 2 | 3)
        self.assertEqual(self.links(space),
                         [("first", "middle", "flow"), ("middle", "last", "flow")])

    def test_a_huge_fan_out(self):
        space = Space()
        line = space.plane("/host:CPU").line("main").event("producer", 0, 1, _pt=0, _p=1)
        for i in range(20000):
            line.event("consumer", 10 + i, 1, _ct=0, _c=1)
        path = self.write("fan.xplane.pb", bytes(space))
        document, analysis = analyse(path)
        self.assertEqual(len(analysis.list_links(document.get_event(0))), 1000)
        self.assertEqual(pick(rows(analysis.list_links(document.get_event(20000))), "event_id",
                              "direction"), [(0, "in")])
        self.assertEqual(cli_json("query", "SELECT count(*) n FROM links", path), [{"n": 20000}])
