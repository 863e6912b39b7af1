# SPDX-License-Identifier: MIT
"""The analysis of real captures, against what independent readers found in them."""

import csv
import json
from collections import Counter, defaultdict

from analysed import Tracery, analyse, pick, rows
from harness import TestCase, cli_json, find_paths, samples, some

DERIVED_ROWS = ["XLA Modules", "XLA Ops", "Framework Ops", "Framework Name Scope", "Source code"]


def captures():
    return some(pair_captures(), "captures with expected values")


def pair_captures():
    """Gives each XSpace's name, path and expected values."""
    root = samples("timeline")
    for path in find_paths(root, "**/*.xplane.pb"):
        name = path.name.removesuffix(".xplane.pb")
        if "recorded" in path.parts:
            name = path.parents[3].name + ("" if name == "trainer" else "." + name)
        if (root / f"expected/{name}.json").exists():
            yield name, path, json.loads((root / f"expected/{name}.json").read_text())


def query(document, sql):
    return [tuple(row.values()) for row in rows(document.query(sql, None))]


class Samples(TestCase):
    def test_steps_links_and_memory(self):
        for name, path, expected in captures():
            with self.subTest(name):
                document, analysis = analyse(path)
                if expected["steps"]:
                    self.assertEqual(
                        pick(rows(analysis.list_steps(None)), "number", "start_ps", "duration_ps"),
                        pick(expected["steps"], "step_num", "start_ps", "duration_ps"))
                self.assertEqual(
                    {c["name"]: (c["n_samples"], c["peak"])
                     for c in rows(analysis.list_counters()) if c["memory"]},
                    {name: tuple(memory.values()) for name, memory in expected["memory"].items()})

                linked = {"launch": set(), "producer": set()}
                for kind, id in query(document, "SELECT DISTINCT kind, source_id FROM links"):
                    args = document.get_event(id).get_args().unpack()
                    if kind == "launch":
                        linked[kind].add(args["correlation_id"])
                    elif kind == "producer":
                        linked[kind].add((args["_pt"], args["_p"] % 2**64))
                self.assertEqual(len(linked["launch"]), expected["correlation_ids"]["matched"])
                self.assertEqual(len(linked["producer"]), expected["context_keys"]["matched"])

    def test_source_samples(self):
        n_checked = 0
        for name, path, expected in captures():
            document = Tracery.Document.new_for_path(str(path))
            found = query(document, """
                SELECT p.value, coalesce((SELECT value FROM args WHERE event_id = e.id
                                          AND key = 'hlo_op'), e.name), min(e.id)
                FROM ops o JOIN events e ON e.id = o.event_id
                JOIN args p ON p.event_id = e.id AND p.key = 'program_id' GROUP BY 1, 2""")
            ids = {(program % 2**64, op): id for program, op, id in found}
            for sample in expected["source_samples"]:
                stack = document.get_event(ids[sample["program_id"], sample["hlo_op"]]).get_stack()
                frames = [[f.get_file(), f.get_function(), f.get_line(), f.get_column()]
                          for f in stack or []]
                lone = [[sample["source_file"], "", sample["source_line"], 0]]
                wanted = sample["frames_innermost_first"] or (lone if lone[0][0] else [])
                self.assertEqual(frames[::-1], wanted, name)
                n_checked += 1
        self.assertGreater(n_checked, 20)

    def test_derived_tracks_name_what_tensorflow_names(self):
        """Its spans run on over runs and waits, so only the names at each start compare."""
        def spans(events):
            found = defaultdict(list)
            for e in events:
                key = e["device"], e["track"], e["name"].rpartition("/")[2]
                found[key].append((e["start_ps"], e["start_ps"] + e["duration_ps"]))
            return found

        def uncovered(these, those):
            return [(key, start) for key in these for start, _ in these[key]
                    if not any(first <= start <= last for first, last in those.get(key, []))]

        n_checked = 0
        for name, path, _ in captures():
            converted = samples("timeline") / f"expected/{name}.trace"
            if not converted.exists():
                continue
            theirs = cli_json("events", "--device", "/device:", converted)
            stored = {(e["device"], e["track"]) for e in theirs if e["track"] in DERIVED_ROWS}
            ours = [e for e in cli_json("events", "--derived", "--device", "/device:", path)
                    if e["derived"] and (e["device"], e["track"]) in stored]
            derived = {(e["device"], e["track"]) for e in ours}
            theirs = [e for e in theirs if (e["device"], e["track"]) in derived]
            with self.subTest(name):
                self.assertEqual(uncovered(spans(ours), spans(theirs)), [])
                self.assertEqual(uncovered(spans(theirs), spans(ours)), [])
            n_checked += len(ours)
        self.assertGreater(n_checked, 1000)

    def test_joins(self):
        for table in find_paths(samples("frames"), "*/join.tsv"):
            with open(table) as file:
                expected = list(csv.DictReader(file, delimiter="\t"))
            for kind, source in [("info", "saved_model_debug_info.pb"), ("tfdbg", "tfdbg")]:
                wanted, found = Counter(), Counter()
                for row in expected:
                    key = row["event"], row[f"{kind}_verdict"], row[f"{kind}_user_frame"]
                    wanted[key] += int(row["count"])
                document, _ = analyse(table.with_name("demo.xplane.pb"), table.with_name(source))
                for id, file, line in query(document, "SELECT event_id, file, line FROM ops"):
                    event = document.get_event(id)
                    stack = event.get_stack()
                    verdict = ("hit", "ambiguous")[stack.get_uncertain()] if stack else "miss"
                    found[event.get_long_name(), verdict, f"{file}:{line}" if file else ""] += 1
                with self.subTest(f"{table.parent.name} {kind}"):
                    self.assertEqual(found, wanted)

    def test_eager_calls_join_their_executions(self):
        folder = samples("frames") / "digits"
        calls = cli_json("events", "--stack", "--name", "EagerLocalExecute: ", folder)
        missed = [call["name"] for call in calls if call["stack"] is None]
        self.assertEqual((len(calls), missed), (20, ["EagerLocalExecute: _EagerConst"] * 2))

    def test_sql_agrees_with_top_and_nothing_differs_from_itself(self):
        # A name inside itself counts once, and a TPU's ops go by its own clock.
        sql = """
            SELECT name, count(*) count, total(iif(reach >= start_ps + duration_ps, 0, own)) total
            FROM (SELECT *, coalesce((SELECT value FROM args WHERE event_id = e.id
                                      AND key = 'device_duration_ps' AND track = 'XLA Ops'),
                                     duration_ps) own,
                         max(start_ps + duration_ps) FILTER (WHERE track NOT LIKE 'Async%') OVER (
                             PARTITION BY track_id, name ORDER BY id
                             ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) reach
                  FROM events e)
            GROUP BY name"""
        paths = [path for _, path, _ in captures()]
        traces = find_paths(samples("timeline"), "**/*.trace")
        paths += some((p for p in traces if "expected" not in p.parts), "recorded traces")
        for path in paths:
            with self.subTest(str(path)):
                self.assertCountEqual(pick(cli_json("top", path), "name", "count", "total_ps"),
                                      pick(cli_json("query", sql, path), "name", "count", "total"))
                self.assertEqual({row["change"] for row in cli_json("diff", path, path)}, {0})
