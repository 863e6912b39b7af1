# SPDX-License-Identifier: MIT
"""GraphDebugInfo and debugger dumps."""

import gzip
import shutil
import struct

import tfrecord
from harness import DATA, TestCase, find_paths, import_tracery, samples
from wire import field, message, varint

Tracery = import_tracery()
from gi.repository import Gio, GLib  # noqa: E402

TINY = DATA / "frames/tiny"
MAIN = ("/gone/main.py", 3, 0, "<module>")
NET = ("/gone/net.py", 2, 0, "run")
SMALL = {
    "add@run": [NET],
    "exec:000000:Cast": [MAIN],
    "exec:000001:Mul": [MAIN, NET],
    "mm@run": [MAIN, NET],
    "mm@run#2": [MAIN],
}


def load(*paths):
    loader = Tracery.Loader.new()
    for path in paths:
        loader.add_file(Gio.File.new_for_path(str(path)))
    return loader.load(None)


def stacks(document):
    keys = [row.get_string("key") for row in document.list_stacks(None)]
    assert keys == sorted(set(keys), key=str.encode)
    return {
        key: [
            (f.get_file(), f.get_line(), f.get_column(), f.get_function())
            for f in document.dup_stack(key)
        ]
        for key in keys
    }


def warnings(document):
    return {each.get_name(): each for each in document.get_diagnostics()}


def read_expected(path):
    data = path.read_bytes()
    expected = {}
    for row in (gzip.decompress(data) if path.suffix == ".gz" else data).decode().splitlines():
        key, _, file, line, column, function = row.split("\t")
        expected.setdefault(key, []).append((file, int(line), int(column), function))
    return expected


def fixed(number, value):
    return varint(number << 3 | 1) + struct.pack("<Q", value)


class Recorded(TestCase):
    def check_all(self, root):
        tables = find_paths(root, "**/*.stacks.tsv*")
        for table in tables:
            with self.subTest(table):
                stem = table.with_name(table.name.split(".stacks.tsv")[0])
                document = load(stem if stem.exists() else f"{stem}.pb")
                kind = "tfdbg" if stem.is_dir() else "graph-debug-info"
                found = {key: frames for key, frames in stacks(document).items() if frames}
                self.assertEqual(document.get_format(), kind)
                self.assertEqual(warnings(document), {})
                self.assertTrue(found == read_expected(table))
        return len(tables)

    def test_fixtures(self):
        self.assertEqual(self.check_all(TINY), 4)

    def test_samples(self):
        self.assertGreaterEqual(self.check_all(samples("frames")), 13)

    def test_dump_copied_while_it_was_written(self):
        document = load(samples("frames/tiny/tfdbg-live"))
        self.assertEqual((stacks(document), list(warnings(document))), ({}, ["truncated"]))

    def test_other_tensorflow_files_are_refused(self):
        for path in find_paths(samples("frames/not-traces")):
            with self.subTest(path.name), self.assertRaisesRegex(GLib.Error, "not a"):
                load(path)


class DebugInfo(TestCase):
    def test_old_layout_is_innermost_first(self):
        inner = {1: 1, 2: 9, 3: 5, 4: "f", 5: "y = x"}
        path = self.write("a", message({1: ["/a.py", "/b.py"],
                                        2: {1: "op", 2: {1: [inner, {2: 1}]}}}))
        document = load(path)
        self.assertEqual(stacks(document), {"op": [("/a.py", 1, 0, ""), ("/b.py", 9, 5, "f")]})
        self.assertEqual(document.dup_stack("op")[1].get_code(), "y = x")
        self.assertIsNone(document.dup_stack("/a.py"))
        self.assertIsNone(document.dup_stack(""))

    def test_new_layout_in_any_order(self):
        huge = 2**64 - 1
        document = load(self.write("a", b"".join([
            field(5, field(1, "b@f") + fixed(2, 0)),
            field(5, field(1, "both@f") + fixed(2, 0)),
            field(5, field(1, "lost@f") + fixed(2, 8)),
            field(6, fixed(1, 0) + field(2, fixed(2, huge) + fixed(2, 77) + fixed(2, 0))),
            field(4, fixed(1, 0) + field(2, message({1: 5, 2: 2, 4: "in"}))),
            field(4, fixed(1, huge) + field(2, message({2: 1, 4: "out"}))),
            message({2: {1: "both@f", 2: {1: {2: 7}}}, 99: 1, 1: "/a.py"}),
        ])))
        self.assertEqual(stacks(document), {
            "b@f": [("/a.py", 1, 0, "out"), ("", 2, 0, "in")],
            "both@f": [("/a.py", 7, 0, "")],
            "lost@f": [],
        })
        self.assertEqual(warnings(document)["missing-frame"].get_count(), 3)

    def test_cut_file_keeps_whole_entries(self):
        data = message({1: "/a.py", 2: [{1: key, 2: {1: {2: 4}}} for key in ("a@", "b@")]})
        document = load(self.write("a", data[:-2]))
        self.assertEqual((list(stacks(document)), list(warnings(document))),
                         (["a@"], ["truncated"]))

    def test_stack_past_the_limit(self):
        frames = field(1, message({2: 4})) * (2**20 + 1)
        with self.assertRaisesRegex(GLib.Error, "deep: .*limit of 1048576 frames"):
            load(self.write("deep", message({1: "/a.py", 2: {1: "op@", 2: frames}})))

    def test_attaching_keeps_the_base_and_takes_only_stacks(self):
        def attach(base, path):
            loader = Tracery.Loader()
            loader.set_base(base)
            loader.add_file(Gio.File.new_for_path(str(path)))
            return loader.load(None)

        capture = DATA / "timeline/jax-train.xplane.pb.zst"
        base = load(capture)
        once = attach(base, self.write("a", message({1: "/a.py", 2: {1: "a@", 2: {1: {2: 4}}}})))
        twice = attach(once, self.write("b", message({1: "/b.py", 2: {1: "b@", 2: {1: {2: 5}}}})))
        self.assertEqual(stacks(base), {})
        self.assertEqual(stacks(once), {"a@": [("/a.py", 4, 0, "")]})
        self.assertEqual(stacks(twice), {"b@": [("/b.py", 5, 0, "")]})
        self.assertEqual([file.get_basename() for file in twice.get_files()], [capture.name, "b"])
        with self.assertRaisesRegex(GLib.Error, "no stack frames"):
            attach(base, capture)

    def test_saved_model_finds_its_debug_info(self):
        graph = self.write("model/saved_model.pb", message({1: 1, 2: {1: "graph"}}))
        for path in (graph, graph.parent):
            with self.assertRaisesRegex(GLib.Error, "save_debug_info=True"):
                load(path)
        name = "saved_model_debug_info.pb"
        self.write(f"model/debug/{name}", (TINY / name).read_bytes())
        expected = read_expected(TINY / "saved_model_debug_info.stacks.tsv")
        for paths in ([graph], [graph.parent], [graph, graph.parent]):
            self.assertEqual({k: v for k, v in stacks(load(*paths)).items() if v}, expected)

    def test_run_takes_the_nearest_stack_files(self):
        for program in ("one", "two"):
            self.write(f"{program}/debug/info.pb", message({1: "/a.py", 2: {1: program, 2: {}}}))
        shutil.copy(DATA / "timeline/tf1-trace.trace.zst", self.dir / "two")
        self.assertEqual(list(stacks(load(self.dir))), ["two"])


class Dump(TestCase):
    def damaged(self, suffix, position, offset):
        dump = tfrecord.small_dump()
        record = bytearray(dump[suffix][position])
        record[offset] ^= 1
        dump[suffix][position] = record
        return load(tfrecord.write_dump(self.dir, dump))

    def test_writer_agrees_with_a_published_checksum(self):
        self.assertEqual(tfrecord.checksum(b"123456789"), struct.pack("<I", 0xC78AB0E5))

    def test_any_file_opens_the_set_once(self):
        files = find_paths(tfrecord.write_dump(self.dir, tfrecord.small_dump()))
        for paths in [[file] for file in files] + [[self.dir], files + [self.dir]]:
            document = load(*paths)
            self.assertEqual((stacks(document), warnings(document)), (SMALL, {}))
            self.assertCountEqual([f.get_path() for f in document.get_files()], map(str, files))

    def test_rows_name_the_type_and_the_place(self):
        row = load(tfrecord.write_dump(self.dir, tfrecord.small_dump())).list_stacks(None)[3]
        self.assertEqual([row.get_string(key) for key in ("key", "type", "location", "file")],
                         ["mm@run", "MatMul", "net.py:2", "/gone/net.py"])

    def test_compressed_files(self):
        for suffix, records in tfrecord.small_dump().items():
            path = self.write(f"renamed.{suffix}.gz", gzip.compress(b"".join(records)))
        self.assertEqual(stacks(load(path)), SMALL)

    def test_sets_in_one_folder_keep_their_ids_apart(self):
        other = tfrecord.small_dump() | {"source_files": [tfrecord.source_file("/z.py")] * 3}
        tfrecord.write_dump(self.dir, tfrecord.small_dump(), "a")
        found = stacks(load(tfrecord.write_dump(self.dir, other, "b")))
        self.assertEqual((found["add@run"], found["add@run#2"]), ([NET], [("/z.py", *NET[1:])]))

    def test_cut_at_every_byte_of_a_record(self):
        dump = tfrecord.small_dump()
        last = dump["graphs"].pop()
        for size in range(1, len(last)):
            cut = dump | {"graphs": dump["graphs"] + [last[:size]]}
            document = load(tfrecord.write_dump(self.dir, cut))
            self.assertEqual(list(stacks(document)), list(SMALL)[:-1])
            self.assertIn(".graphs: the file is truncated",
                          warnings(document)["truncated"].get_message())

    def test_damaged_source_file_keeps_its_index(self):
        document = self.damaged("source_files", 0, 30)
        self.assertEqual(stacks(document)["mm@run"], [("", *MAIN[1:]), NET])
        self.assertEqual(warnings(document)["damaged"].get_count(), 1)

    def test_damaged_execution_keeps_its_position(self):
        keys = [key for key in stacks(self.damaged("execution", 0, -1)) if "exec" in key]
        self.assertEqual(keys, ["exec:000001:Mul"])

    def test_damaged_length_ends_the_file(self):
        document = self.damaged("graphs", 1, 3)
        self.assertEqual([key for key in stacks(document) if "@" in key], ["mm@run"])
        start = len(tfrecord.small_dump()["graphs"][0])
        self.assertIn(f"from byte {start} ", warnings(document)["damaged"].get_message())

    def test_missing_file_is_named(self):
        dump = tfrecord.small_dump()
        del dump["stack_frames"]
        found = warnings(load(tfrecord.write_dump(self.dir, dump)))
        self.assertIn(".stack_frames", found["incomplete-dump"].get_message())
        self.assertEqual(found["missing-frame"].get_count(), 7)

    def test_event_log_is_not_a_dump(self):
        with self.assertRaisesRegex(GLib.Error, "TensorBoard"):
            load(self.write("log.metadata", tfrecord.event(3, "brain.Event:2")))
