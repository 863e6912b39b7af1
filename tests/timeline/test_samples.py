# SPDX-License-Identifier: MIT
"""Real captures, against the values that other readers took from them."""

import hashlib
import json
import subprocess
from collections import Counter, defaultdict

import reference
from harness import DATA, TestCase, cli_json, find_paths, samples


def pair_samples():
    """Each capture with its expected values, matched by checksum."""
    files = {
        hashlib.sha256(path.read_bytes()).hexdigest(): path
        for pattern in ("*.xplane.pb", "*.trace")
        for path in find_paths(samples("timeline"), f"**/{pattern}")
    }
    for path in find_paths(samples("timeline/expected"), "*.json"):
        expected = json.loads(path.read_text())
        if "sha256" in expected:
            yield path.stem, files[expected["sha256"]], expected


class Samples(TestCase):
    def assert_same_events(self, rows, wanted):
        found = reference.count_rows(rows)
        self.assertEqual(list(found - wanted)[:2], list(wanted - found)[:2])

    def check_line(self, line, rows):
        first = line["first_event"]
        self.assertEqual(rows[0]["start_ps"], line["start_ps"])
        self.assertEqual(max(row["start_ps"] + row["duration_ps"] for row in rows), line["end_ps"])
        self.assertEqual(sum(row["duration_ps"] for row in rows), line["sum_duration_ps"])
        self.assertEqual(sum(row["duration_ps"] == 0 for row in rows), line["zero_duration"])
        self.assertEqual(
            [rows[0][key] for key in ("name", "start_ps", "duration_ps", "args")],
            [first["display_name"] or first["name"]]
            + [first[key] for key in ("start_ps", "duration_ps", "stats")],
        )

    def check_plane(self, plane, rows):
        lines = [line for line in plane["lines"] if line["events"] > 0]
        if not plane["name"].startswith("/host:"):
            lines.sort(key=lambda line: line["id"])
        self.assertEqual(len(rows), plane["events"])
        for line in lines:
            own, rows = rows[:line["events"]], rows[line["events"]:]
            self.assertEqual({row["track"] for row in own}, {line["name"]})
            self.check_line(line, own)

    def check_xspace(self, path, expected, info, rows):
        self.assertCountEqual(
            [(device["name"], device["n_events"]) for device in info["devices"]],
            [(plane["name"], plane["events"]) for plane in expected["planes"]],
        )
        for hostname in expected["hostnames"][:1]:
            self.assertEqual({device["host"] for device in info["devices"]}, {hostname})
        self.assertEqual(
            [diagnostic["message"] for diagnostic in info["diagnostics"]],
            expected["errors"] + expected["warnings"],
        )
        for plane in expected["planes"]:
            self.check_plane(plane, [row for row in rows if row["device"] == plane["name"]])
        self.assert_same_events(rows, reference.read_xspace(path.read_bytes()))

    def check_trace(self, path, expected, info, rows):
        wanted = Counter()
        for device in expected["devices"]:
            for resource in device["resources"]:
                name = resource["name"] or str(resource["key"])
                wanted[device["name"], name] += resource["events"]
        found = Counter((row["device"], row["track"]) for row in rows)
        self.assertEqual(wanted - found, Counter())
        self.assertEqual((found - wanted).total(), expected["events_on_undeclared_resources"])

        totals = defaultdict(lambda: [0, 0])
        for row in rows:
            totals[row["name"]][0] += 1
            totals[row["name"]][1] += row["duration_ps"]
        for top in expected["top_by_total_duration"]:
            self.assertEqual(totals[top["name"]], [top["count"], top["total_ps"]])
        self.assert_same_events(rows, reference.read_trace(path.read_bytes()))

    def test_expected_values(self):
        pairs = list(pair_samples())
        self.assertGreater(len(pairs), 10)
        for name, path, expected in pairs:
            with self.subTest(name):
                (info,) = cli_json("info", path)
                rows = cli_json("events", "--args", path)
                is_xspace = "planes" in expected
                self.assertEqual(info["format"], "xspace" if is_xspace else "trace")
                self.assertEqual([info["n_events"], len(rows)], [expected["events"]] * 2)
                (self.check_xspace if is_xspace else self.check_trace)(path, expected, info, rows)

    def test_traces_converted_by_tensorflow(self):
        for path in find_paths(samples("timeline/expected"), "tracelens-*.trace"):
            with self.subTest(path.name):
                rows = cli_json("events", "--args", path)
                self.assert_same_events(rows, reference.read_trace(path.read_bytes()))

    def test_big_captures(self):
        for name, count in ("jax-big", 7226873), ("tf-xla-big", 1054811):
            (info,) = cli_json("info", samples("big", name + ".xplane.pb.zst"))
            self.assertEqual((info["n_events"], info["diagnostics"]), (count, []))

    def test_bundled_captures(self):
        for name, read in (
            ("jax-collectives.xplane.pb.zst", reference.read_xspace),
            ("tf-keras-xla.xplane.pb.zst", reference.read_xspace),
            ("tf1-trace.trace.zst", reference.read_trace),
        ):
            with self.subTest(name):
                path = DATA / "timeline" / name
                data = subprocess.check_output(["zstd", "-dc", path])
                self.assert_same_events(cli_json("events", "--args", path), read(data))
