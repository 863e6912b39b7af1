# SPDX-License-Identifier: MIT
"""Real traces of PyTorch give the figures of a separate reader, and show their planted faults."""

import json
from collections import Counter

from harness import DATA, TestCase, cli, cli_json, find_paths, samples

RECORDED = DATA / "chrome"
SPLIT = ["start_ps", "duration_ps", "compute_ps", "communication_ps", "transfer_ps", "idle_ps",
         "hidden_communication_ps"]
LOADER = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"


def pick(rows, keys):
    return [[row[key] for key in keys] for row in rows]


def summarise(path):
    return cli_json("summary", path)[0]


class Figures(TestCase):
    def check_ops(self, path, expected):
        sql = "SELECT device, class, count(*) AS n FROM ops JOIN events ON id = event_id " \
              "GROUP BY 1, 2"
        classes = {}
        for row in cli_json("query", sql, path):
            classes.setdefault(row["device"], {})[row["class"]] = row["n"]
        self.assertEqual(classes, {name: device["n_ops_by_class"]
                                   for name, device in expected["devices"].items()})

        links, = cli_json("query", "SELECT count(*) AS n FROM links WHERE kind = 'launch'", path)
        self.assertEqual(links["n"], expected["n_launch_links"])

    def check_time(self, path, summary, expected):
        self.assertEqual(pick(summary["steps"], ["name", "number"]),
                         pick(expected["steps"], ["name", "number"]))
        splits = cli_json("steps", "--split", path) if expected["steps"] else summary["devices"]
        for name, device in expected["devices"].items():
            own = [row for row in splits if row["device"] == name]
            self.assertEqual(pick(own[:10], SPLIT),
                             pick(device["steps"] or [device["whole"]], SPLIT))

    def check_stack(self, path, expected):
        start = expected["start_ps"]
        events = cli_json("events", "--stack", "--start", f"{start}ps", "--end", f"{start + 1}ps",
                          path)
        found = Counter()
        for event in events:
            if (event["start_ps"], event["duration_ps"]) == (start, expected["duration_ps"]):
                frames = pick(event["stack"] or [], ["file", "line", "function"])
                found[json.dumps([len(frames), *frames[:1], *frames[-1:]])] += 1
        self.assertIn(json.dumps([expected["depth"], expected["outermost"], expected["innermost"]]),
                      found)

    def check(self, path, expected):
        summary = summarise(path)
        self.check_ops(path, expected)
        self.check_time(path, summary, expected)
        self.assertEqual({row["name"]: row["peak"] for row in summary["counters"] if row["memory"]},
                         expected["memory_peaks"])
        self.assertEqual(pick(summary["compilations"], ["name", "start_ps", "duration_ps"]),
                         expected["compilations"])
        for stack in expected["stacks"]:
            self.check_stack(path, stack)

    def sweep(self, folder, table):
        expected = json.loads(table.read_text())
        for path in find_paths(folder, "**/*.json*"):
            # Only PyTorch's files have a list of compilations.
            if path != table and expected[path.name].get("compilations") is not None:
                with self.subTest(path.name):
                    self.check(path, expected[path.name])

    def test_recorded(self):
        self.sweep(RECORDED, RECORDED / "expected.json")

    def test_public(self):
        self.sweep(samples("chrome/public"), samples("chrome/expected.json"))


class Faults(TestCase):
    def slowest(self, summary):
        step = max(summary["steps"], key=lambda row: row["duration_ps"])
        return step["number"], step["outlier"], step["cause"]

    def test_the_starved_loader(self):
        summary = summarise(RECORDED / "torch-starved.json.gz")
        self.assertEqual(self.slowest(summary), (5, True, LOADER))
        self.assertEqual({gap["name"] for gap in summary["gaps"]}, {LOADER})

    def test_the_slow_rank(self):
        devices = summarise(RECORDED / "torch-ddp")["devices"]
        self.assertEqual(pick(devices, ["host", "straggler"]),
                         [["rank 0", False], ["rank 1", True]])

    def test_the_recompilation(self):
        summary = summarise(RECORDED / "torch-compile.json.gz")
        self.assertEqual(self.slowest(summary), (3, True, "dynamo"))
        self.assertEqual(summary["gaps"][0]["name"], "dynamo")

    def test_only_the_lines_of_the_scripts_bear_cost(self):
        trace = RECORDED / "torch-train.json.gz"
        self.assertEqual({row["name"] for row in cli_json("top", "--by", "line", trace)},
                         {"torch_train.py:8", "torch_model.py:12", "torch_model.py:25"})
        self.assertRegex(cli("annotate", RECORDED / "scripts/torch_model.py", trace).stdout,
                         r"ms .* 12 +def forward")
