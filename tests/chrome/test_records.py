# SPDX-License-Identifier: MIT
"""Flows become links, and counter entries series."""

import json
from collections import Counter

from harness import cli_json
from traces import US, TraceTest, entry, span


def point(phase, time, thread, flow=1, **members):
    return entry(phase, "arrow", time, tid=thread, id=flow, **{"cat": "c"} | members)


class Flows(TraceTest):
    def links(self, trace):
        return sorted(self.query(trace, """
            SELECT a.name, b.name AS target FROM links
            JOIN events a ON a.id = source_id JOIN events b ON b.id = target_id
            WHERE kind = 'flow'"""))

    def test_a_chain_goes_through_the_innermost_events(self):
        trace = [point("f", 25, 3, bp="e"), point("t", 12, 2), point("s", 5, 1),
                 span("outer", 0, 10), span("before", 1, 4), span("inner", 5, 1),
                 span("middle", 10, 5, tid=2), span("ended", 10, 2, tid=2),
                 span("last", 20, 10, tid=3), span("next", 26, 1, tid=3)]
        self.assertEqual(self.links(trace), [("inner", "middle"), ("middle", "last")])

    def test_a_finish_takes_the_next_event_unless_told_otherwise(self):
        trace = [span("from", 0, 10), span("around", 0, 50, tid=2), span("next", 30, 1, tid=2),
                 point("s", 1, 1), point("f", 20, 2),
                 point("s", 2, 1, 2), point("f", 20, 2, 2, bp="e")]
        self.assertEqual(self.links(trace), [("from", "around"), ("from", "next")])

    def test_flows_are_told_apart_by_category_and_id(self):
        trace = [span(name, 0, 10, tid=name) for name in "abcdef"]
        trace += [point("s", 1, "a", 7), point("s", 2, "b", 7, cat="d"), point("s", 3, "c", 8),
                  point("f", 4, "d", "7", bp="e"), point("f", 5, "e", 7, cat="d", bp="e"),
                  point("f", 6, "f", 8.0, bp="e")]
        self.assertEqual(self.links(trace), [("a", "d"), ("b", "e"), ("c", "f")])

    def test_an_id_may_be_used_again(self):
        trace = [span(name, 0, 10, tid=name) for name in "abcd"]
        trace += [point(phase, time, name, bp="e")
                  for time, (phase, name) in enumerate(zip("sfsf", "abcd"))]
        self.assertEqual(self.links(trace), [("a", "b"), ("c", "d")])

    def test_points_without_an_event_link_nothing(self):
        trace = [span("a", 0, 10), span("b", 0, 10, tid=2), point("s", 1, 1), point("f", 11, 2),
                 point("s", 1, 9, 2), point("f", 2, 2, 2, bp="e"), point("s", 1, 1, 3)]
        self.assertEqual(self.links(trace), [])

    def test_one_event_may_have_very_many_links(self):
        trace = [span("before", 0, 1), span("launch", 1, 1), span("after", 2, 1)]
        for flow in range(1, 1501):
            trace += [span("kernel", 10 + flow, 1, tid=2), point("s", flow % 3, 1, flow),
                      point("f", 10 + flow, 2, flow)]
        self.assertEqual(Counter(self.links(trace)),
                         {(name, "kernel"): 500 for name in ("before", "launch", "after")})


class Counters(TraceTest):
    def test_a_series_for_each_number(self):
        trace = [entry("C", "heap", 3, args={"used": 5, "free": "2.5", "note": "text"}),
                 entry("C", "heap", 1, args={"used": -1}),
                 entry("C", "heap", 2, pid=2, args={"used": 9}),
                 entry("C", "queue", 4, id="0x1", args={"size": 7}),
                 entry("C", "empty", 4, pid=3)]
        rows = self.query(trace, "SELECT device, name, time_ps, value, event_id FROM counters")
        self.assertEqual(rows, [("Process 1", "heap free", 3 * US, 2.5, None),
                                ("Process 1", "heap used", 1 * US, -1, None),
                                ("Process 1", "heap used", 3 * US, 5, None),
                                ("Process 1", "queue[0x1] size", 4 * US, 7, None),
                                ("Process 2", "heap used", 2 * US, 9, None)])
        info = self.info(trace)
        self.assertEqual([(device["name"], device["n_events"]) for device in info["devices"]],
                         [("Process 1", 0), ("Process 2", 0)])
        self.assertEqual((info["start_ps"], info["end_ps"]), (US, 4 * US))

    def test_records_move_with_their_host(self):
        paths = []
        for rank in (0, 1):
            start = 10**15 + 100 * rank
            events = [span("a", start, 2), span("b", start + 5, 2), point("s", start, 1),
                      point("f", start + 3, 1), entry("C", "n", start + 1, args={"v": rank})]
            paths.append(self.save(json.dumps(events), f"{rank}.json"))
        self.assertEqual(cli_json("query", "SELECT time_ps FROM counters", *paths),
                         [{"time_ps": US}, {"time_ps": 101 * US}])
        self.assertEqual(cli_json("query", "SELECT source_id, target_id FROM links", *paths),
                         [{"source_id": 0, "target_id": 1}, {"source_id": 2, "target_id": 3}])
