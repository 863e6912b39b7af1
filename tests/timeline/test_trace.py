# SPDX-License-Identifier: MIT
"""The Trace message."""

import random

from fixtures import FormatCase
from wire import message


def device(key, name, resources):
    return {1: key, 2: {1: name, 2: 99, 3: [{1: k, 2: value} for k, value in resources.items()]}}


def event(device_key, resource_key, name, start_ps=0, duration_ps=0, args=None):
    entries = [{1: key, 2: value} for key, value in (args or {}).items()]
    fields = {1: device_key, 2: resource_key, 3: name, 9: start_ps, 10: duration_ps, 11: entries}
    return {number: value or None for number, value in fields.items()}


class Trace(FormatCase):
    def test_events_refer_to_map_keys(self):
        trace = message({
            1: [device(0, "zero", {0: {1: "main", 2: 5}}), device(2**40, "wide", {2**50: {}})],
            4: [event(0, 0, " spaced "), event(2**40, 2**50, "far")],
        })
        self.assertEqual(self.info(trace)["format"], "trace")
        self.assertEqual(
            self.events(trace, "device", "track", "name"),
            [("zero", "main", " spaced "), ("wide", str(2**50), "far")],
        )

    def test_undeclared_devices_and_resources(self):
        trace = message({4: [event(2, 7, "b"), event(1, 7, "a")]})
        self.assertEqual(self.events(trace, "track", "name"), [("7", "a"), ("7", "b")])
        self.assertEqual(len(self.info(trace)["devices"]), 2)

    def test_devices_may_follow_their_events(self):
        trace = message({4: event(1, 1, "op"), 1: device(1, "late", {1: {1: "row"}})})
        self.assertEqual(self.events(trace, "device", "track"), [("late", "row")])

    def test_rows_go_by_sort_index_then_key(self):
        resources = {1: {1: "c", 3: 9}, 5: {1: "b"}, 7: {1: "a", 3: 2}}
        trace = message({1: device(1, "d", resources), 4: [event(1, k, "op") for k in resources]})
        self.assertEqual(self.events(trace, "track"), ["a", "b", "c"])

    def test_children_stored_before_parents(self):
        trace = message({4: [event(0, 0, "child", 5, 1), event(0, 0, "parent", 5, 9)]})
        self.assertEqual(self.events(trace, "name"), ["parent", "child"])

    def test_arguments_are_text(self):
        args = {"label": "", "step_num": "7", "long name": "a/b:Add"}
        self.assertEqual(self.events(message({4: event(0, 0, "Add", args=args)}), "args"), [args])

    def test_megabytes_of_interleaved_rows(self):
        rng = random.Random(1)
        rows = [(rng.randrange(3), rng.randrange(5), f"op {i % 999}", i + 1) for i in range(60000)]
        rng.shuffle(rows)
        trace = message({4: [event(*row, args={"n": "x" * 20 + str(row[3])}) for row in rows]})
        wanted = [
            (str(row[1]), row[2], row[3], {"n": "x" * 20 + str(row[3])})
            for row in sorted(rows, key=lambda row: (row[0], row[1], row[3]))
        ]
        self.assertTrue(self.events(trace, "track", "name", "start_ps", "args") == wanted)

    def test_truncated(self):
        trace = message({4: [event(0, 0, "op", i + 1, 1) for i in range(20)]})
        self.assertEqual(self.events(trace[:-3], "start_ps"), list(range(1, 20)))
        self.assertEqual(self.diagnostics(trace[:-3]), {"truncated": 1})

    def test_cache_header_of_xprof_is_refused(self):
        header = message({1: device(1, "d", {1: {1: "r"}}), 4: 10, 5: 20, 7: 3})
        self.assert_refused(self.write("header.pb", header), "not a profile")
