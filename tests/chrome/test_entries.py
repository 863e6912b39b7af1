# SPDX-License-Identifier: MIT
"""What each phase of a Chrome trace means, and how times, names and arguments are read."""

from traces import US, TraceTest, entry, metadata, span


class Phases(TraceTest):
    def test_spans_and_instants(self):
        trace = [entry("i", "i", 5, s="g", dur=9), entry("I", "I", 6), entry("R", "R", 7),
                 entry("n", "n", 8, id=1), span("X", 1, 2, tdur=50), {"ph": "X", "ts": 9}, {}]
        self.assertEqual(self.events(trace), [("", 9, 0), ("X", 1, 2), ("i", 5, 0), ("I", 6, 0),
                                              ("R", 7, 0), ("n", 8, 0)])
        self.assertEqual(self.diagnostics(trace), {})

    def test_an_end_closes_the_latest_begin_whatever_its_name(self):
        trace = [entry("E", "outer", 5), entry("B", "inner", 2), entry("E", "", 9),
                 entry("B", "outer", 1), entry("B", "other", 3, tid=2), entry("E", "", 4, tid="2")]
        self.assertEqual(self.events(trace), [("outer", 1, 8), ("inner", 2, 3), ("other", 3, 1)])

    def test_ties_go_by_file_order(self):
        trace = [entry("B", "a", 1), entry("E", "", 2), entry("B", "b", 2), entry("E", "", 2),
                 entry("B", "c", 2), entry("E", "", 3)]
        self.assertEqual(self.events(trace), [("a", 1, 1), ("c", 2, 1), ("b", 2, 0)])

    def test_a_pair_has_the_arguments_of_both(self):
        trace = [entry("B", "both", 1, args={"a": 1, "b": "x\n"}),
                 entry("E", "", 2, args={"a": 2, "c": [3]}),
                 entry("B", "end", 3, args={}), entry("E", "", 4, args={"d": 4})]
        self.assertEqual(self.events(trace, "args"),
                         [({"a": 2, "b": "x\n", "c": "[3]"},), ({"d": 4},)])

    def test_unmatched_ends_and_unfinished_begins(self):
        trace = [entry("E", "early", 1, tid=5), entry("B", "open", 2), span("last", 3, 7),
                 entry("C", "later", 50, args={"n": 1}), entry("e", "early", 4, id=1)]
        self.assertEqual(self.events(trace), [("open", 2, 8), ("last", 3, 7)])
        self.assertEqual(self.diagnostics(trace), {"unmatched-end": 2, "unfinished": 1})

    def test_asynchronous_pairs(self):
        trace = [entry("b", "a", 1, id=7, cat="c"), entry("b", "a", 2, id=8, cat="c"),
                 entry("b", "a", 3, id=7, cat="d"), entry("b", "a", 4, id=7, cat="c", pid=2),
                 entry("e", "a", 10, id="7", cat="c", tid=9),
                 entry("e", "a", 20, id2={"local": 8}, cat="c"),
                 entry("e", "a", 30, id=7, cat="d"), entry("e", "a", 40, id=7, cat="c", pid=2),
                 entry("S", "g", 5, id2={"global": "0x1"}),
                 entry("F", "g", 50, id2={"global": "0x1"}, pid=3)]
        self.assertEqual(self.events(trace),
                         [("a", 1, 9), ("a", 2, 18), ("a", 3, 27), ("g", 5, 45), ("a", 4, 36)])
        self.assertEqual(self.diagnostics(trace), {})

    def test_asynchronous_pairs_of_one_id_nest(self):
        trace = [entry(phase, "Source", time, id=0) for time, phase in enumerate("bbee")]
        self.assertEqual(self.events(trace), [("Source", 0, 3), ("Source", 1, 1)])

    def test_other_phases_are_counted(self):
        others = [entry(phase, "", 1) for phase in "TpNODPvVc()?"]
        trace = {"traceEvents": [span("a", 1, 1), *others], "samples": [{"ts": 1}, {"ts": 2}]}
        self.assertEqual(self.diagnostics(trace), {"unsupported": 14})


class Times(TraceTest):
    def times(self, *pairs, header=""):
        entries = ",".join(f'{{"ph":"X","ts":{time},"dur":{length}}}' for time, length in pairs)
        return f'{{"traceEvents":[{entries}]{header}}}'

    def test_digits_are_exact(self):
        trace = self.times(("9.9999999999999995e-07", "50.719000000000001"), ('"2.5"', '"1E2"'),
                           ("3.0000005", "0.0000004"), ("-0.0000005", "1"))
        self.assertEqual(self.events(trace, "start_ps", "duration_ps"),
                         [(-1, US), (1, 50719000), (2500000, 100 * US), (3000001, 0)])

    def test_unix_time_keeps_its_nanoseconds(self):
        trace = self.times(("1712195495519689.047", "0.001"), ("1712195495519688.999", "0"))
        self.assertEqual(self.events(trace, "start_ps", "duration_ps"),
                         [(999000, 0), (1047000, 1000)])
        self.assertEqual(self.info(trace)["origin_ns"], 1712195495519688000)

    def test_origin(self):
        self.assertEqual(self.events(self.times((99999999, 1)), "start_ps"), [(99999999 * US,)])
        self.assertEqual(self.events(self.times((100000000.5, 1), (0, 1)), "start_ps"),
                         [(-10**8 * US,), (US // 2,)])
        self.assertIsNone(self.info(self.times((10**14, 1)))["origin_ns"])

    def test_a_base_may_follow_the_events(self):
        trace = self.times((10**9, 1), header=',"baseTimeNanoseconds":1700000000000000001')
        self.assertEqual(self.info(trace)["origin_ns"], 1700001000000000001)
        trace = self.times((5, 1), header=',"beginningOfTime":1700000000000000')
        self.assertEqual(self.info(trace)["origin_ns"], 1700000000000000000)

    def test_impossible_times(self):
        trace = self.times((1, -5), (2, "1e300"), ("1e300", 1), ("-1e300", 1))
        self.assertEqual(self.diagnostics(trace), {"time-out-of-range": 4})
        self.assertIn(("", 1, 0), self.events(trace))


class Names(TraceTest):
    def test_devices_and_tracks(self):
        trace = [span("a", 1, 1, pid=7, tid=3), span("b", 2, 1, pid="7", tid="3"),
                 span("c", 3, 1, pid=7, tid=-1), span("d", 4, 1, pid="x", tid="stream 7"),
                 span("e", 5, 1, pid=8, tid=""), span("f", 6, 1, pid=9, tid=1),
                 metadata("thread_name", 7, 3, name="old"),
                 metadata("thread_name", 7, 3, name="new "),
                 metadata("thread_name", 7, 3, name=""),
                 metadata("process_name", 8, 0, name="twin"),
                 metadata("process_name", 9, 0, name="twin"),
                 metadata("process_name", 10, 0, name="idle")]
        self.assertEqual(self.events(trace, "name", "device", "track"), [
            ("c", "Process 7", "thread -1"), ("a", "Process 7", "new"), ("b", "Process 7", "new"),
            ("e", "twin", ""), ("f", "twin", "thread 1"), ("d", "Process x", "stream 7")])
        self.assertEqual([device["name"] for device in self.info(trace)["devices"]],
                         ["Process 7", "twin", "twin", "Process x"])

    def test_sort_indexes(self):
        trace = [span("a", 1, 1), span("b", 1, 1, tid=2), span("c", 1, 1, pid=2),
                 metadata("thread_sort_index", 1, 2, sort_index=-1),
                 metadata("process_sort_index", 2, 0, sort_index="-5")]
        self.assertEqual(self.events(trace, "name"), [("c",), ("b",), ("a",)])

    def test_host(self):
        for header, host in (({}, "trace"), ({"host_name": "vm"}, "vm"),
                             ({"host_name": "vm", "distributedInfo": {"backend": "gloo"}}, "vm"),
                             ({"host_name": "vm", "distributedInfo": {"rank": 3}}, "rank 3")):
            self.assertEqual(self.events({"traceEvents": [span("a", 1, 1)]} | header, "host"),
                             [(host,)])

    def test_arguments(self):
        args = {"int": -3, "big": 2**64 - 1, "real": 0.5, "text": 'a"é😀', "yes": True,
                "list": [[1, 2], []], "object": {"a": "\n"}, 'k"ey': 1}
        as_text = {"yes": "true", "list": "[[1, 2], []]", "object": '{"a": "\\n"}'}
        trace = [span("a", 1, 1, cat="x,y", args=args), span("a", 2, 1, cat="z"),
                 span("a", 3, 1, args="__stripped__"), span("a", 4, 1, args=None)]
        self.assertEqual(self.events(trace, "args"), [
            (args | as_text | {"cat": "x,y"},), ({"cat": "z"},),
            ({"args": "__stripped__"},), ({},)])

    def test_arguments_larger_than_any_buffer(self):
        args = {"before": 1, "long": "x" * 700_000, "after": 2}
        trace = [span("a", time, 1, args=args) for time in range(4)]
        self.assertEqual(self.events(trace, "args"), [(args,)] * 4)
