# SPDX-License-Identifier: MIT
"""The virtual tables, against ordinary SQLite tables of the same rows."""

import sqlite3
import threading

from analysed import JAX_TRAIN, Tracery, rows
from harness import TestCase, cli, cli_json
from wire import message
from xspace import Space


class Sql(TestCase):
    def test_indexes_lose_no_row(self):
        events = cli_json("events", JAX_TRAIN)
        plain = sqlite3.connect(":memory:")
        plain.execute("""CREATE TABLE events (id INTEGER, host TEXT, device TEXT, track TEXT,
                         name TEXT, start_ps INTEGER, duration_ps INTEGER)""")
        plain.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?)",
                          [tuple(event.values()) for event in events])
        document = Tracery.Document.new_for_path(str(JAX_TRAIN))
        self.assertEqual(rows(document.query("SELECT * FROM events", None)), events)

        at = events[100]["start_ps"]
        conditions = [
            "id = 77", "id = '77'", "id = -1", "id IN (1, 5000)", "name = 'train'", "name = 7",
            "name = 'TRAIN' COLLATE NOCASE", "name = 'nothing'", "name = NULL", "track = 'python'",
            f"start_ps = {at}", f"start_ps > {at}", f"start_ps <= {at}.5", f"start_ps >= '{at}'",
            "start_ps < 1e30", f"name = 'dot.14' AND start_ps BETWEEN {at} AND 3e11",
            "name = 'train' OR id = 3", "device = '/host:CPU' AND track IN ('python', 'x')",
        ]
        queries = [f"SELECT id FROM events WHERE {c} ORDER BY id" for c in conditions] + [
            "SELECT name, count(*), max(duration_ps) FROM events GROUP BY name",
            "SELECT name FROM events ORDER BY name", "SELECT name FROM events ORDER BY name DESC",
            """SELECT a.name, b.name FROM events a JOIN events b ON b.start_ps
               BETWEEN a.start_ps AND a.start_ps + 1e8 WHERE a.name = 'train' ORDER BY b.id""",
        ]
        for sql in queries:
            found = [tuple(row.values()) for row in rows(document.query(sql, None))]
            self.assertEqual(found, plain.execute(sql).fetchall(), sql)
        plain.close()

    def test_an_event_set_lists_a_part_of_the_table(self):
        document = Tracery.Document.new_for_path(str(JAX_TRAIN))
        events = document.find_events(Tracery.Filter(name="train"), None)
        trains = rows(document.query("SELECT * FROM events WHERE name = 'train'", None))
        self.assertEqual(len(trains), 10)
        for first, count in [(0, 10), (3, 2), (8, 2**32 - 1), (10, 1), (2**64 - 1, 5), (1, 0)]:
            self.assertEqual(rows(events.list_events(first, count, None)),
                             trains[first:first + count])

    def test_of_two_arguments_with_one_name_the_later_counts(self):
        for count in (3, 1200):
            space = Space()
            plane = space.plane("/host:CPU")
            plane.metadata("e", stats={f"k{i}": "shared" for i in range(count)})
            plane.line("main").event("e", 0, 5, {f"k{i}": i for i in range(1, count)})
            found = cli_json("query", "SELECT key, value FROM args", self.write("a.pb", space))
            self.assertEqual([tuple(row.values()) for row in found],
                             [(f"k{i}", i or "shared") for i in range(count)])

    def test_tracks_and_steps(self):
        sql = """SELECT t.name, count(*) n, t.n_events FROM tracks t
                 JOIN events e ON e.track_id = t.id WHERE t.name = 'python'"""
        self.assertEqual(cli_json("query", sql, JAX_TRAIN),
                         [{"name": "python", "n": 833, "n_events": 833}])
        sql = "SELECT number FROM steps ORDER BY duration_ps DESC LIMIT 1"
        self.assertEqual(cli_json("query", sql, JAX_TRAIN), [{"number": 5}])

    def test_steps_give_their_causes_when_named(self):
        space, now = Space(hostname="h"), 0
        line = space.plane("/host:CPU").line("main")
        for number, length in enumerate((100, 100, 400, 100, 100)):
            line.event("train", now, length, _r=1, step_num=number).event("load", now, length - 50)
            now += length
        path = self.write("steps.xplane.pb", space)
        self.assertEqual(cli_json("query", "SELECT * FROM steps WHERE outlier", path), [
            {"host": "h", "name": "train", "number": 2, "start_ps": 200, "duration_ps": 400,
             "origin": "annotated", "event_id": 4}])
        sql = "SELECT median_ps, partial, cause, cause_ps FROM steps WHERE number IN (1, 2)"
        self.assertEqual([tuple(row.values()) for row in cli_json("query", sql, path)],
                         [(100, 0, None, None), (100, 0, "load", 300)])

    def test_samples_and_frames(self):
        path = self.write("cpu.pprof", message({
            1: [{1: 1, 2: 2}], 2: [{1: [2, 1], 2: 7, 3: [{1: 5, 2: 6}]}],
            4: [{1: id, 4: [{1: id, 2: 10 * id}]} for id in (1, 2)],
            5: [{1: 1, 2: 3}, {1: 2, 2: 4}], 6: ["", "cpu", "count", "main", "leaf", "k", 'v"'],
        }))
        sql = """SELECT value, labels ->> 'k' label, f.function, f.line, p.function caller
                 FROM samples JOIN frames f ON f.id = frame_id
                 JOIN frames p ON p.id = f.parent_id"""
        self.assertEqual(cli_json("query", sql, path), [
            {"value": 7, "label": 'v"', "function": "leaf", "line": 20, "caller": "main"}])

    def test_rows_are_arranged_by_value(self):
        values = [-1e300, 1.5, 2, 5, 9.5, 2.0**53, 2**53 + 1, 2.0**53 + 2, 2**63 - 1, 2.0**63, "a"]
        listed = ", ".join(f"({value!r})" for value in values[1::2] + values[::2])
        table = Tracery.Document().query(f"VALUES (NULL), {listed}", None)
        for descending in (False, True):
            arranged = table.arrange(None, "column1", descending, None)
            self.assertEqual([row["column1"] for row in rows(arranged)],
                             values[::-1 if descending else 1] + [None])

    def test_only_reading(self):
        target = self.dir / "made.db"
        for sql in ["DELETE FROM events", "DROP TABLE events", "CREATE TABLE t (a)", "",
                    f"ATTACH '{target}' AS x", f"VACUUM INTO '{target}'", "SELECT 1; SELECT 2",
                    "PRAGMA writable_schema = 1"]:
            cli("query", sql, JAX_TRAIN, status=1)
        self.assertFalse(target.exists())
        self.assertIn("no such column: nope",
                      cli("query", "SELECT nope FROM events", JAX_TRAIN, status=1).stderr)

    def test_an_endless_query_can_be_cancelled(self):
        from gi.repository import Gio, GLib

        cancellable = Gio.Cancellable()
        threading.Timer(0.05, cancellable.cancel).start()
        sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
        with self.assertRaises(GLib.Error) as caught:
            Tracery.Document().query(sql, cancellable)
        self.assertTrue(caught.exception.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CANCELLED))
