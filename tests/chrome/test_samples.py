# SPDX-License-Identifier: MIT
"""Real Chrome traces give the values that a separate reader found in them."""

import hashlib
import json
from collections import Counter

from harness import DATA, TestCase, cli, cli_json, find_paths, samples


def digest(events, *keys):
    rows = sorted([event[key] for key in keys] for event in events)
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


class Samples(TestCase):
    def check_info(self, path, expected):
        info, = cli_json("info", path)
        by_device = Counter()
        for device in info["devices"]:
            by_device[device["name"]] += device["n_events"]
        diagnostics = {found["name"]: found["count"] for found in info["diagnostics"]}
        diagnostics.pop("unsupported", None)

        self.assertEqual(info["format"], "chrome-json")
        self.assertEqual(info["n_events"], expected["n_events"])
        self.assertEqual(info["origin_ns"], expected["origin_ns"])
        self.assertEqual(+by_device, expected["events_by_device"])
        self.assertEqual(diagnostics, expected["diagnostics"])
        host = expected["host"] or path.name.split(".")[0]
        self.assertEqual({device["host"] for device in info["devices"]}, {host})

    def check(self, path, expected):
        if expected.get("refused"):
            self.assertIn("no trace", cli("info", path, status=1).stderr)
            return

        self.check_info(path, expected)
        events = cli_json("events", path)
        self.assertEqual(digest(events, "name", "duration_ps"), expected["digest"])
        self.assertEqual(digest(events, "device", "track", "name", "start_ps", "duration_ps"),
                         expected["placed_digest"])

    def sweep(self, folder, table):
        expected = json.loads(table.read_text())
        for path in find_paths(folder, "**/*.json*"):
            if path != table:
                with self.subTest(path.name):
                    self.check(path, expected[path.name])

    def test_recorded(self):
        self.sweep(DATA / "chrome", DATA / "chrome/expected.json")

    def test_public(self):
        self.sweep(samples("chrome/public"), samples("chrome/expected.json"))

    def test_big(self):
        path = samples("big/torch-big.json.zst")
        self.check_info(path, json.loads(samples("chrome/expected.json").read_text())[path.name])

    def test_recorded_ranks(self):
        expected = json.loads((DATA / "chrome/expected.json").read_text())
        origins = [expected[f"torch-ddp-rank{rank}.json.gz"]["origin_ns"] for rank in (0, 1)]
        events = cli_json("events", DATA / "chrome/torch-ddp")
        for rank, origin_ns in enumerate(origins):
            own = [event | {"start_ps": event["start_ps"] - (origin_ns - min(origins)) * 1000}
                   for event in events if event["host"] == f"rank {rank}"]
            self.assertEqual(digest(own, "device", "track", "name", "start_ps", "duration_ps"),
                             expected[f"torch-ddp-rank{rank}.json.gz"]["placed_digest"])
