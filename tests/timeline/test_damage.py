# SPDX-License-Identifier: MIT
"""A damaged capture opens with what can be trusted, and says what was lost."""

import gzip
import random

from fixtures import FormatCase, small_space
from harness import cli, cli_json
from wire import field, message
from xspace import US, Space


def two_planes():
    space = Space("host")
    for name in "/device:GPU:0", "/host:CPU":
        plane = space.plane(name)
        for row in "first", "second":
            line = plane.line(row)
            for i in range(10):
                line.event(f"{row} op", i * US, US, note=f"{name} {row} {i}")
    return bytes(space)


class Damage(FormatCase):
    def messages(self, content):
        return "\n".join(item["message"] for item in self.info(content)["diagnostics"])

    def test_cut_keeps_whole_planes_and_shows_ids_in_the_last(self):
        data = two_planes()
        cut = data[:data.index(b"/host:CPU second 4")]
        self.assertEqual(
            self.events(cut, "name"),
            ["first op"] * 10 + ["second op"] * 10 + ["#1"] * 10 + ["#2"] * 4,
        )
        self.assertEqual(self.diagnostics(cut), {"truncated": 1, "unknown-name": 14})
        self.assertIn(f"truncated at byte {len(cut)}", self.messages(cut))

    def test_cut_in_the_hostname_loses_no_event(self):
        self.assertEqual(self.info(two_planes()[:-2])["n_events"], 40)
        self.assertEqual(self.diagnostics(two_planes()[:-2]), {"truncated": 1})

    def test_damaged_event_costs_only_itself(self):
        events = [message({1: 1, 2: i}) for i in range(5)]
        events[2] = b"\x08\x01\x17\xff\xff"
        space = message({1: {2: "/host:CPU", 3: {4: events}, 4: {1: 1, 2: {2: "op"}}}})
        self.assertEqual(self.events(space, "start_ps"), [0, 1, 3, 4])
        self.assertIn(f"at byte {space.index(field(4, events[2]))}", self.messages(space))

    def test_zeroed_stretch_costs_only_the_rest_of_its_line(self):
        data = bytearray(two_planes())
        at = data.index(b"/device:GPU:0 first 5") + len("/device:GPU:0 first 5")
        data[at:at + 40] = bytes(40)
        self.assertEqual(self.events(data, "track")[:16], ["first"] * 6 + ["second"] * 10)
        self.assertEqual(self.info(data)["n_events"], 36)
        self.assertIn(f"from byte {at}", self.messages(data))

    def test_damage_in_a_line_of_many_slices(self):
        space = small_space(n_events=60000)
        line = space.planes[0].lines[0]
        data = bytearray(bytes(space))
        at = data.index(field(4, line.events[30000]))
        data[at] = 0xFF
        data[at + 1:at + 12] = b"\xff" * 11
        self.assertEqual(self.info(data)["n_events"], 30000)
        self.assertEqual(self.diagnostics(data), {"damaged": 1})

    def test_file_allocated_but_never_filled(self):
        data = two_planes()
        self.assertEqual(self.info(data + bytes(5000))["n_events"], 40)
        self.assertIn(f"from byte {len(data)}", self.messages(data + bytes(5000)))

    def test_cut_compressed_file(self):
        space = Space()
        rng = random.Random(1)
        line = space.plane("/host:CPU").line()
        for i in range(20000):
            line.event("op", i, noise=rng.getrandbits(62))
        packed = gzip.compress(bytes(space))
        starts = self.events(packed[:len(packed) // 2], "start_ps")
        self.assertGreater(len(starts), 9000)
        self.assertEqual(starts, list(range(len(starts))))
        self.assertIn("damaged-compression", self.diagnostics(packed[:len(packed) // 2]))

    def test_wrong_checksum_is_reported(self):
        packed = bytearray(gzip.compress(bytes(small_space(n_events=20000))))
        packed[-6] ^= 1
        self.assertIn("damaged-compression", self.diagnostics(packed))


class Gate(FormatCase):
    def assert_fails_on_either_side(self, bad):
        good = self.write("good.xplane.pb", two_planes())
        self.assertTrue(cli_json("info", bad)[0]["incomplete"])
        for sides in (good, bad), (bad, good):
            done = cli("diff", "--fail-above", "1000%", *sides, status=1)
            self.assertIn(f"{bad} could not be read in full", done.stderr)
            cli("diff", *sides)

    def test_cut(self):
        self.assert_fails_on_either_side(self.write("bad", two_planes()[:-200]))

    def test_zeroed_tail(self):
        data = two_planes()
        self.assert_fails_on_either_side(self.write("bad", data[:200].ljust(len(data), b"\0")))

    def test_cut_compression(self):
        self.assert_fails_on_either_side(self.write("bad", gzip.compress(two_planes())[:-4]))

    def test_unread_host(self):
        self.write("run/a.xplane.pb", two_planes())
        (self.dir / "run/b.xplane.pb").symlink_to("gone")
        self.assert_fails_on_either_side(self.dir / "run")

    def test_notes_that_tell_of_no_loss_pass(self):
        space = small_space()
        space.errors.append("no GPU library")
        self.write("run/a.xplane.pb", space)
        self.write("run/a.xplane.pb.gz", gzip.compress(bytes(space)))
        info = cli_json("info", self.dir)[0]
        self.assertEqual((len(info["diagnostics"]), info["incomplete"]), (2, False))
        cli("diff", "--fail-above", "0%", self.dir, self.dir)
