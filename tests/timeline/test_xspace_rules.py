# SPDX-License-Identifier: MIT
"""A hand-built XSpace for each rule of the format, above all those that no sample shows."""

from fixtures import UNIX_NS, FormatCase, small_space
from harness import cli_json
from wire import field, message, packed
from xspace import NS, US, Ref, Space, Unsigned

INT64_MAX = 2**63 - 1


class Messages(FormatCase):
    def test_any_key_names_an_event(self):
        space = Space()
        plane = space.plane("/host:CPU")
        line = plane.line("main")
        keys = [0, -1, INT64_MAX, -INT64_MAX - 1, 2**32, 2**32 + 1, 1]
        for i, key in enumerate(keys):
            line.event(plane.metadata(f"key {key}", key=key), i)
        self.assertEqual(self.events(space, "name"), [f"key {key}" for key in keys])

    def test_tables_belong_to_one_plane(self):
        space = Space()
        space.plane("/device:GPU:0").line().event("first", 0, a=1)
        space.plane("/device:GPU:1").line().event("second", 0, b=2)
        self.assertEqual(
            self.events(space, "name", "args"), [("first", {"a": 1}), ("second", {"b": 2})]
        )

    def test_map_key_wins_over_inner_id(self):
        entries = [{1: 1, 2: {1: 2, 2: "by key"}}, {1: 2, 2: {1: 1, 2: "by id"}}]
        space = message({1: {2: "/host:CPU", 3: {4: {1: 1, 2: 0}}, 4: entries}})
        self.assertEqual(self.events(space, "name"), ["by key"])

    def test_fields_in_any_order(self):
        line = {4: {3: 7, 2: 5, 1: 1}, 3: 2, 2: "late"}
        plane = {4: {2: {2: "op"}, 1: 1}, 3: line, 2: "/host:CPU"}
        self.assertEqual(
            self.events(message({4: "h", 1: plane}), "host", "track", "name", "start_ps"),
            [("h", "late", "op", 2005)],
        )

    def test_unused_and_unknown_fields_are_passed_over(self):
        unknown = {99: 1, 100: 2.5, 101: "text"}
        kinds = [
            {1: 1, 2: {2: "packed", 3: b"\xff\x00", 6: packed([2, 3]), **unknown}},
            {1: 2, 2: {2: "unpacked", 6: [1, 3]}},
        ]
        events = [{1: 1, 2: 0, 4: {1: 1, 4: 9, **unknown}, **unknown}, {1: 2, 2: 1}]
        line = {4: events, 5: 1, 9: 1000, **unknown}
        names = {1: 1, 2: {2: "stat", 3: "a description"}}
        space = message({1: {2: "/host:CPU", 3: line, 4: kinds, 5: names, **unknown}, **unknown})
        self.assertEqual(
            self.events(space, "name", "args"), [("packed", {"stat": 9}), ("unpacked", {})]
        )
        self.assertEqual(self.diagnostics(space), {})

    def test_bare_plane(self):
        for name in "/host:CPU", "anything":
            for plane_id in 0, 7:
                plane = small_space().planes[0]
                plane.name, plane.id = name, plane_id
                self.assertEqual(self.events(plane, "device"), [name] * 3)

    def test_space_without_planes(self):
        info = self.info(Space("host", errors=["no GPU found"]))
        self.assertEqual((info["format"], info["n_events"]), ("xspace", 0))
        self.assertEqual(info["diagnostics"][0]["message"], "no GPU found")


class Time(FormatCase):
    def starts(self, bases_ns, start_ns=None):
        space = Space(start_ns=start_ns)
        plane = space.plane("/host:CPU")
        for base_ns in bases_ns:
            plane.line(timestamp_ns=base_ns).event("op", 1)
        return self.events(space, "start_ps")

    def test_each_line_has_its_base(self):
        self.assertEqual(self.starts([0, 5, 9]), [1, 5001, 9001])

    def test_unix_bases_count_from_the_start_time(self):
        self.assertEqual(self.starts([UNIX_NS + 5, UNIX_NS - 2], UNIX_NS), [5001, -1999])

    def test_unix_bases_count_from_the_smallest(self):
        self.assertEqual(self.starts([UNIX_NS + 9, UNIX_NS + 5]), [4001, 1])

    def test_both_kinds_of_base_in_one_file(self):
        self.assertEqual(self.starts([3, UNIX_NS + 5], UNIX_NS), [3001, 5001])

    def test_hours_and_picoseconds_are_both_exact(self):
        space = Space()
        day_ps = 86400 * 10**12
        space.plane("/device:TPU:0").line().event("day", 1, day_ps).event("tick", day_ps - 77, 78)
        self.assertEqual(
            self.events(space, "start_ps", "duration_ps"), [(1, day_ps), (day_ps - 77, 78)]
        )

    def test_negative_offset(self):
        space = Space()
        space.plane("/host:CPU").line(timestamp_ns=1).event("early", -3 * NS, 1)
        self.assertEqual(self.events(space, "start_ps"), [-2000])

    def test_impossible_times_are_kept_and_counted(self):
        space = Space()
        line = space.plane("/host:CPU").line(timestamp_ns=10**15)
        line.event("backwards", 0, -5).event("endless", 1, INT64_MAX).event("late", INT64_MAX, 1)
        self.assertEqual(self.events(space, "name"), ["backwards", "endless", "late"])
        self.assertEqual(self.events(space, "duration_ps")[0], 0)
        self.assertEqual(self.diagnostics(space), {"time-out-of-range": 3})

    def test_totals_have_no_place_on_the_timeline(self):
        space = Space()
        line = space.plane("/host:CPU").line()
        line.event("before", 0, 1).total("sum", 4, 100 * US).event("after", 2, 1)
        self.assertEqual(self.events(space, "name"), ["before", "after"])

    def test_event_with_neither_offset_nor_count_is_at_its_base(self):
        space = message({1: {2: "/host:CPU", 3: {3: 2, 4: {3: 9}}, 4: {2: {2: "op"}}}})
        self.assertEqual(self.events(space, "name", "start_ps", "duration_ps"), [("op", 2000, 9)])


class Planes(FormatCase):
    def test_accelerators_come_first_whatever_their_ids(self):
        space = Space()
        for name in "/device:CUSTOM:x", "/host:CPU", "/device:GPU:10", "/device:GPU:2":
            space.plane(name).line().event("op", 0)
        self.assertEqual(
            self.events(space, "device"),
            ["/device:GPU:2", "/device:GPU:10", "/host:CPU", "/device:CUSTOM:x"],
        )

    def test_idle_planes_are_listed(self):
        space = small_space()
        space.plane("/device:GPU:0")
        self.assertEqual(
            [(device["name"], device["n_events"]) for device in self.info(space)["devices"]],
            [("/device:GPU:0", 0), ("/host:CPU", 3)],
        )

    def test_errors_and_warnings_become_diagnostics(self):
        space = small_space()
        space.errors, space.warnings = ["no CUPTI"], ["dropped", "dropped"]
        self.assertEqual(self.info(space)["n_events"], 3)
        self.assertEqual(self.diagnostics(space), {"recorder-error": 1, "recorder-warning": 2})

    def test_file_name_stands_in_for_the_host(self):
        for hostname, wanted in (None, "node.a.b"), ("node:8470", "node:8470"):
            path = self.write("node.a.b.xplane.pb", small_space(hostname))
            self.assertEqual(cli_json("events", path)[0]["host"], wanted)


class Lines(FormatCase):
    def test_display_names_win(self):
        space = Space()
        plane = space.plane("/host:CPU")
        plane.line("long", display_name="short").event(plane.metadata("a/b:Add", "Add"), 0)
        self.assertEqual(self.events(space, "track", "name"), [("short", "Add")])

    def test_lines_with_one_key_share_a_row(self):
        space = Space()
        plane = space.plane("/host:CPU")
        plane.line("row", id=7, timestamp_ns=5).event("c", 0)
        plane.line("other", id=8).event("d", 0)
        plane.line("again", id=7, timestamp_ns=1).event("a", 0)
        plane.line("shown as 7", id=9, display_id=7, timestamp_ns=3).event("b", 0)
        self.assertEqual(
            self.events(space, "track", "name", "start_ps"),
            [("row", "a", 1000), ("row", "b", 3000), ("row", "c", 5000), ("other", "d", 0)],
        )

    def test_order_of_rows(self):
        for name, wanted in ("/host:CPU", "abc"), ("/device:GPU:0", "bca"):
            space = Space()
            plane = space.plane(name)
            for line, key in ("a", INT64_MAX), ("b", -559038737), ("c", 13):
                plane.line(line, id=key).event("op", 0)
            self.assertEqual("".join(self.events(space, "track")), wanted)

    def test_unsorted_events_keep_their_arguments(self):
        space = Space()
        line = space.plane("/host:CPU").line()
        line.event("op", 9, 1, n=3).event("op", 2, 0, n=2).event("op", 2, 5, n=0)
        line.event("op", 2, 4, n=1)
        self.assertEqual([args["n"] for args in self.events(space, "args")], [0, 1, 2, 3])

    def test_identical_events_are_all_kept(self):
        space = Space()
        line = space.plane("/host:CPU").line()
        for i in range(300):
            line.event("same", 5, 5, n=i)
        self.assertEqual([args["n"] for args in self.events(space, "args")], list(range(300)))

    def test_missing_names_show_their_ids(self):
        space = small_space(n_events=1)
        space.planes[0].lines[0].event(-42, US)
        self.assertEqual(self.events(space, "name"), ["step 0", "#-42"])
        self.assertEqual(self.diagnostics(space), {"unknown-name": 1})

    def test_odd_text_stays_text(self):
        names = ["<b>&amp;", "a\nb\t\x1b[31m", '"\\', "名前", "x" * 2**20]
        space = Space()
        line = space.plane("/host:CPU").line()
        for i, name in enumerate([*names, b"bad \xff\0"]):
            line.event(name, i)
        self.assertEqual(self.events(space, "name"), [*names, "bad \ufffd\ufffd"])


class Stats(FormatCase):
    def args(self, shared=None, **stats):
        space = Space()
        plane = space.plane("/host:CPU")
        plane.line().event(plane.metadata("op", stats=shared), 0, stats=stats)
        return self.events(space, "args")[0]

    def test_every_type(self):
        stats = {"i": -(2**63), "u": Unsigned(2**64 - 1), "d": 0.1, "s": "4.29GB", "zero": 0}
        self.assertEqual(self.args(**stats), stats)

    def test_reference_is_a_string(self):
        self.assertEqual(self.args(kernel=Ref("gemm")), {"kernel": "gemm"})

    def test_bytes_show_only_their_size(self):
        self.assertEqual(self.args(blob=b"\0" * 999), {"blob": {"bytes": 999}})

    def test_stat_without_a_value(self):
        self.assertEqual(self.args(flag=None), {"flag": ""})

    def test_own_stats_win_over_shared_ones(self):
        self.assertEqual(self.args({"a": 1, "b": 2}, b="own"), {"a": 1, "b": "own"})

    def test_numbers_that_json_lacks(self):
        self.assertEqual(len(self.args(a=float("nan"), b=float("inf"))), 2)

    def test_event_larger_than_a_slice_that_looks_like_events(self):
        decoy = field(4, message({1: 1, 2: 5})) * 200_000
        space = Space()
        space.plane("/host:CPU").line().event("a", 0).event("b", 1, blob=decoy).event("c", 2)
        self.assertEqual(self.events(space, "name"), ["a", "b", "c"])
        self.assertEqual(self.diagnostics(space), {})
