# SPDX-License-Identifier: MIT
"""Which files are Chrome traces, and how those of a folder make a run."""

import gzip
import json
import shutil

from harness import DATA, cli, cli_json
from traces import US, TraceTest, span

TRACE = {"traceEvents": [span("a", 1, 2, args={"dictionary": 1, "resourceSpans": 2})]}
BASE_NS = 1_700_000_000 * 10**9


def make_rank(rank, start_us):
    trace = {"distributedInfo": {"rank": rank}, "traceEvents": [span("work", start_us, 1000)],
             "baseTimeNanoseconds": BASE_NS}
    return gzip.compress(json.dumps(trace).encode())


class Recognition(TraceTest):
    def test_ways_to_save_a_trace(self):
        text = json.dumps(TRACE, indent=2, sort_keys=True)
        for content in ("\ufeff" + text, text.replace("\n", "\r\n"), "\n" + text, " " * 9000 + text,
                        gzip.compress(text.encode()), "\n" + json.dumps(TRACE["traceEvents"][:1])):
            self.assertEqual(self.events(content), [("a", 1, 2)])
        self.assertEqual(self.info(text)["format"], "chrome-json")

    def test_huge_members_before_the_entries(self):
        header = {"systemTraceEvents": 'a "]} \\' * 700_000, "stackFrames": [{"a": "]"}] * 400_000}
        self.assertEqual(self.events(header | TRACE), [("a", 1, 2)])
        self.assertEqual(self.diagnostics(header | TRACE), {})

    def test_an_empty_trace(self):
        self.assertEqual(self.info({"traceEvents": []})["n_events"], 0)

    def test_json_that_is_no_trace(self):
        for content in ({"name": "x", "nested": TRACE}, {"traceEvents": 5}, {}, [], [1, 2],
                        [{"ph": 7.1, "sample": "water"}]):
            message = cli("info", self.save(content), status=1).stderr
            self.assertIn("trace.json: This is JSON, but no trace", message)


class Folders(TraceTest):
    def test_ranks_share_one_axis(self):
        self.write("logs/a/1.pt.trace.json.gz", make_rank(1, 10**9 + 400))
        self.write("logs/b/0.pt.trace.json.gz", make_rank(0, 10**9))
        self.save({"learning_rate": 0.1}, "logs/a/config.json")
        done = cli("events", "--json", self.dir / "logs")
        rows = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual({row["host"]: row["start_ps"] for row in rows},
                         {"rank 0": 0, "rank 1": 400 * US})
        self.assertEqual(done.stderr, "")

    def test_recordings_that_do_not_overlap_are_runs(self):
        self.write("logs/0.pt.trace.json.gz", make_rank(0, 10**9))
        self.write("logs/1.pt.trace.json.gz", make_rank(1, 10**9 + 1001))
        info, = cli_json("info", self.dir / "logs")
        self.assertEqual([device["host"] for device in info["devices"]], ["rank 1"])
        self.assertEqual([found["name"] for found in info["diagnostics"]], ["newest-run"])

    def test_the_copy_beside_a_capture_is_left_out(self):
        shutil.copy(DATA / "chrome/jax-train.trace.json.gz", self.dir / "vm.trace.json.gz")
        self.assertEqual(cli_json("info", self.dir)[0]["format"], "chrome-json")

        capture = shutil.copy(DATA / "timeline/jax-train.xplane.pb.zst", self.dir / "vm.xplane.pb")
        self.assertEqual(cli_json("info", self.dir), cli_json("info", capture))
