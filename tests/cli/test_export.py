# SPDX-License-Identifier: MIT
"""What the command line writes, read back by other programs."""

import csv
import io
import json
import resource
from decimal import Decimal

from harness import DATA, TestCase, cli, cli_json
from xspace import Space

JAX_TRAIN = DATA / "timeline/jax-train.xplane.pb.zst"
NAMES = ['=cmd("x")', 'a,"b"\nc', "\x1b[31m<b>\u2028", "-1", "'); DROP TABLE events; --"]


class Export(TestCase):
    def chrome(self, *args):
        text = cli("export", "--to", "chrome-json", "--output", "-", *args).stdout
        return json.loads(text, parse_float=Decimal)["traceEvents"]

    def hostile(self):
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for i, name in enumerate(NAMES):
            line.event(name, 10 * i, 5, {name: name})
        return self.write("hostile.xplane.pb", bytes(space))

    def test_chrome_json_has_every_event_exactly(self):
        for options in ([], ["--track", "python", "--start", "300ms"]):
            spans = [e for e in self.chrome(*options, JAX_TRAIN) if e["ph"] == "X"]
            self.assertEqual(
                [(e["name"], e["ts"] * 10**6, e["dur"] * 10**6) for e in spans],
                [(e["name"], e["start_ps"], e["duration_ps"])
                 for e in cli_json("events", *options, JAX_TRAIN)])

    def test_partial_overlap_goes_to_a_further_thread(self):
        space = Space()
        line = space.plane("/device:GPU:0").line("Stream #1")
        line.event("a", 0, 10, big=2**63 + 1).event("b", 5, 10).event("c", 6, 2)
        events = self.chrome(self.write("overlap.xplane.pb", bytes(space)))
        spans = {e["name"]: e for e in events if e["ph"] == "X"}
        threads = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        self.assertNotEqual(spans["a"]["tid"], spans["b"]["tid"])
        self.assertEqual({threads[e["tid"]] for e in spans.values()}, {"Stream #1"})
        self.assertEqual(spans["a"]["args"], {"big": str(2**63 + 1)})

    def test_names_stay_text(self):
        path = self.hostile()
        self.assertEqual([(e["name"], e["args"]) for e in cli_json("events", "--args", path)],
                         [(name, {name: name}) for name in NAMES])
        self.assertEqual([e["name"] for e in self.chrome(path) if e["ph"] == "X"], NAMES)

        table = list(csv.DictReader(io.StringIO(cli("events", "--csv", path).stdout)))
        self.assertEqual([row["name"] for row in table],
                         ["'" + NAMES[0], NAMES[1], "\\x1b[31m<b>\u2028", "'-1", NAMES[4]])
        for command in ("events", "top", "summary"):
            self.assertNotIn("\x1b", cli(command, path).stdout)
        self.assertEqual(len(cli("events", path).stdout.splitlines()), 1 + len(NAMES))

    def test_pictures(self):
        for suffix, magic in [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]:
            for view in ("timeline", "flame"):
                path = self.dir / f"{view}.{suffix}"
                cli("render", "--view", view, "--width", "300", "--height", "200", "--end", "1ms",
                    "--output", path, JAX_TRAIN)
                self.assertTrue(path.read_bytes().startswith(magic))
        self.assertEqual((self.dir / "flame.png").read_bytes()[16:24], b"\0\0\1\x2c\0\0\0\xc8")

    def test_a_failed_write_leaves_the_old_file(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

        path, old = self.hostile(), self.write("old.json", b"precious")
        for output in (old, self.dir / "new.json"):
            result = cli("export", "--to", "chrome-json", "-o", output, path, status=1,
                         preexec_fn=limit_size)
            self.assertIn(output.name, result.stderr)
        self.assertEqual(old.read_bytes(), b"precious")
        self.assertEqual(self.list_written(), [path.name, old.name])
        self.assertIn("No space", cli("events", "-o", "/dev/full", path, status=1).stderr)

    def test_an_input_is_never_replaced(self):
        path, link = self.hostile(), self.dir / "link"
        content = path.read_bytes()
        link.symlink_to(path)
        for output in (path, link):
            cli("export", "--to", "pprof", "--output", output, path, status=1)
        self.assertEqual(path.read_bytes(), content)
