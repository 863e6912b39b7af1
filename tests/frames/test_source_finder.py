# SPDX-License-Identifier: MIT
"""Finding, reading and judging source text."""

import os

import tfrecord
from harness import TestCase, import_tracery, samples
from wire import message

Tracery = import_tracery()
from gi.repository import GLib  # noqa: E402


class FinderTest(TestCase):
    def open(self, *places, at="capture/info.pb", file="/gone/a.py"):
        data = message({1: file, 2: {1: "op", 2: {1: list(reversed(places))}}})
        self.document = Tracery.Document.new_for_path(str(self.write(at, data)))
        return Tracery.SourceFinder.new(self.document)

    def text(self, finder, path):
        return finder.find(str(path), None).get_text()


class Order(FinderTest):
    def test_mapping_then_recorded_path_then_suffix(self):
        finder = self.open()
        recorded = self.write("recorded/pkg/a.py", "recorded")
        mapped = self.write("mapped/pkg/a.py", "mapped")
        self.write("capture/deep/a.py", "searched")
        finder.add_mapping(str(self.dir / "recorded") + "/", str(self.dir / "mapped"))
        found = []
        for path in (mapped, recorded, None):
            source = finder.find(str(recorded), None)
            found.append((source.get_text(), source.get_guessed()))
            if path:
                path.unlink()
        self.assertEqual(found, [("mapped", False), ("recorded", False), ("searched", True)])

    def test_embedded_text_comes_first(self):
        folder = tfrecord.write_dump(self.dir / "dump", tfrecord.small_dump())
        finder = Tracery.SourceFinder.new(Tracery.Document.new_for_path(str(folder)))
        for name in ("main.py", "binary.so"):
            self.write(f"here/{name}", "on disk")
        finder.add_mapping("/gone", str(self.dir / "here"))
        source = finder.find("/gone/main.py", None)
        self.assertEqual((source.get_text(), source.get_n_lines(), source.get_file()),
                         ("import net\n\nnet.run()\n", 3, None))
        self.assertEqual(self.text(finder, "/gone/binary.so"), "on disk")
        self.assertEqual(finder.find("net.py", None).dup_line(2), "    return a @ b")

    def test_embedded_text_follows_the_dump(self):
        folder = tfrecord.write_dump(self.dir, tfrecord.small_dump())
        finder = Tracery.SourceFinder.new(Tracery.Document.new_for_path(str(folder)))
        path = folder / f"{tfrecord.STEM}.source_files"
        with path.open("ab") as file:
            file.write(tfrecord.source_file("/gone/more.py", "x"))
        self.assertIn("a @ b", self.text(finder, "/gone/net.py"))
        path.write_bytes(b"x" * 1000)
        with self.assertRaisesRegex(GLib.Error, "has changed"):
            finder.find("/gone/net.py", None)

    def test_longest_prefix_of_whole_components(self):
        finder = self.open()
        for name in ("long/a.py", "short/sub/a.py", "short/submarine/a.py", "long/marine/a.py"):
            self.write(name, name)
        finder.add_mapping("/gone/sub", str(self.dir / "long"))
        finder.add_mapping("/gone", str(self.dir / "short"))
        self.assertEqual(self.text(finder, "/gone/sub/a.py"), "long/a.py")
        self.assertEqual(self.text(finder, "/gone/submarine/a.py"), "short/submarine/a.py")

    def test_longest_suffix_across_folders(self):
        finder = self.open(at="logs/plugins/profile/run/info.pb")
        for name in ("logs/a.py", "logs/xnet/b.py", "mine/x/net/a.py", "mine/.hidden/c.py"):
            self.write(name, name)
        self.assertEqual(self.text(finder, "/gone/net/a.py"), "logs/a.py")
        finder.add_folder(str(self.dir / "mine"))
        self.assertEqual(self.text(finder, "/gone/net/a.py"), "mine/x/net/a.py")
        self.assertEqual(self.text(finder, "C:\\work\\net\\a.py"), "mine/x/net/a.py")
        self.assertEqual(self.text(finder, "b.py"), "logs/xnet/b.py")
        self.assertEqual(self.text(finder, "/gone/.hidden/c.py"), "mine/.hidden/c.py")

    def test_library_file_needs_more_than_its_name(self):
        finder = self.open()
        self.write("capture/core.py", "mine")
        with self.assertRaisesRegex(GLib.Error, "core.py: the source file was not found"):
            finder.find("/gone/site-packages/jax/core.py", None)

    def test_base_name_is_looked_for_in_mapped_trees(self):
        finder = self.open()
        self.write("tree/pkg/train.py", "train")
        finder.add_mapping("/gone", str(self.dir / "tree"))
        self.assertEqual(self.text(finder, "train.py"), "train")

    def test_derived_mappings(self):
        for recorded, path, expected in [
            ("/tmp/demo/net/a.py", "/home/u/work/net/a.py", ("/tmp/demo", "/home/u/work")),
            ("/app/a.py", "/home/u/app/a.py", ("/app", "/home/u/app")),
            ("/srv/x/a.py", "/x/a.py", ("/srv", "/")),
            ("/app/a.py", "/home/u/old-a.py", ("/app/a.py", "/home/u/old-a.py")),
            ("C:\\p\\net\\a.py", "/w/net/a.py", ("C:/p", "/w")),
            ("./a.py", "/w/a.py", ("", "/w")),
        ]:
            self.assertEqual(tuple(Tracery.SourceFinder.derive_mapping(recorded, path)), expected)


class Reading(FinderTest):
    def test_encodings_and_line_ends(self):
        finder = self.open()
        for data, expected in [
            (b"\xef\xbb\xbfa\r\nb\rc\n", "a\nb\nc\n"),
            ("é\r\n中".encode("utf-16"), "é\n中"),
            ("café €".encode("cp1252"), "café €"),
            ("#!x\n# coding: gbk\n中".encode("gbk"), "#!x\n# coding: gbk\n中"),
            (b"# coding: nonsense\n\x81", "# coding: nonsense\n\ufffd"),
            ("a\u2029b".encode(), "a\u204bb"),
            (b"", ""),
        ]:
            self.assertEqual(self.text(finder, self.write("a.py", data)), expected)

    def test_only_regular_text_files_of_bounded_size(self):
        finder = self.open()
        os.mkfifo(self.dir / "pipe.py")
        os.truncate(self.write("huge.py", ""), 1 << 32)
        self.write("program.py", b"\x7fELF\0\0")
        for name, cause in [("pipe.py", "not a regular"), ("capture", "not a regular"),
                            ("huge.py", "8 MiB"), ("program.py", "not a text")]:
            with self.assertRaisesRegex(GLib.Error, f"{name}: .*{cause}"):
                finder.find(str(self.dir / name), None)


class Judging(FinderTest):
    def test_contradictions(self):
        cases = [
            ({2: 3, 4: "Net.forward"}, False),
            ({2: 3, 4: "<lambda>"}, False),
            ({2: 1, 4: "<module>"}, False),
            ({2: 0, 4: "anything"}, False),
            ({2: 3, 5: " return x "}, False),
            ({2: 3, 5: "return y"}, True),
            ({2: 3, 4: "backward"}, True),
            ({2: 1, 4: "forward"}, True),
            ({2: 4}, True),
            ({2: 5}, True),
        ]
        finder = self.open(*(place for place, _ in cases))
        self.write("capture/a.py", "# A net\ndef forward(x):\n    return x\n  \n")
        source = finder.find("/gone/a.py", None)
        self.assertEqual([source.contradicts(frame) for frame in self.document.dup_stack("op")],
                         [wrong for _, wrong in cases])

    def test_recorded_scripts_pass(self):
        for name in ("digits", "fit", "loop-tf2.11", "loop-tf2.19"):
            document = Tracery.Document.new_for_path(
                str(samples("frames", name, "saved_model_debug_info.pb")))
            finder = Tracery.SourceFinder.new(document)
            finder.add_folder(str(samples("frames/loop-src")))
            own = {
                (frame.get_file(), frame.get_line(), frame.get_function()): frame
                for row in document.list_stacks(None)
                for frame in document.dup_stack(row.get_string("key"))
                if not frame.get_in_library()
            }
            self.assertTrue(own)
            self.assertEqual(
                [key for key, f in own.items() if finder.find(key[0], None).contradicts(f)], [])
