# SPDX-License-Identifier: MIT
"""What the analysis tests share."""

from pathlib import Path

from harness import DATA, import_tracery
from wire import message
from xspace import US

Tracery = import_tracery()
JAX_TRAIN = DATA / "timeline/jax-train.xplane.pb.zst"
CASES = DATA / "cases"
PARTS = ("duration_ps", "compute_ps", "communication_ps", "transfer_ps", "idle_ps")


def analyse(*paths):
    from gi.repository import Gio

    loader = Tracery.Loader()
    for path in paths:
        loader.add_file(Gio.File.new_for_path(str(path)))
    document = loader.load(None)
    return document, Tracery.Analysis.new(document, None)


def rows(table):
    keys = [table.get_column_key(i) for i in range(table.get_n_columns())]
    values = ([row.dup_value(key) for key in keys] for row in table)
    return [dict(zip(keys, (None if v is None else v.unpack() for v in row))) for row in values]


def pick(records, *keys):
    return [tuple(record[key] for key in keys) for record in records]


def add_program(space, name, number, instructions):
    """Each instruction is (name, opcode, op_name, file, line)."""
    planes = [plane for plane in space.planes if plane.name == "/host:metadata"]
    plane = planes[0] if planes else space.plane("/host:metadata")
    encoded = [{1: i[0], 2: i[1], 7: {2: i[2], 3: i[3], 4: i[4]}} for i in instructions]
    program = message({1: {1: name, 3: [{2: encoded}]}})
    plane.metadata(f"{name}({number})", stats={"Hlo Proto": program}, key=number)


def cells(table, *keys):
    """A tuple for each row; for one key, just its values."""
    found = [tuple(None if v is None else v.unpack() for v in map(row.dup_value, keys))
             for row in table]
    return [row[0] for row in found] if len(keys) == 1 else found


class Answers:
    """A document's tables, as cells() gives them, with times in a unit of choice."""

    def __init__(self, document, unit_ps=US):
        self.document, self.unit_ps = document, unit_ps
        self.analysis = Tracery.Analysis.new(document, None)

    @classmethod
    def of(cls, source, unit_ps=US, step_name=None):
        """The source is a path, or anything that gives the bytes of a file."""
        from gi.repository import GLib

        if isinstance(source, Path):
            document = Tracery.Document.new_for_path(str(source))
        else:
            loader = Tracery.Loader()
            loader.add_bytes("built.xplane.pb", GLib.Bytes.new(bytes(source)))
            document = loader.load(None)
        return cls(document.with_step_name(step_name) if step_name else document, unit_ps)

    def in_unit(self, time_ps):
        return time_ps if self.unit_ps == 1 or time_ps is None else time_ps / self.unit_ps

    def read(self, table, *keys):
        columns = [cells(table, key) for key in keys]
        columns = [list(map(self.in_unit, column)) if key.endswith("_ps") else column
                   for key, column in zip(keys, columns)]
        return columns[0] if len(keys) == 1 else list(zip(*columns))

    def steps(self, *keys):
        return self.read(self.analysis.list_steps(None), *keys or ["duration_ps"])

    def devices(self, *keys):
        return self.read(self.analysis.list_devices(None), *keys)

    def splits(self, *keys):
        return self.read(self.analysis.list_splits(None), *keys)

    def gaps(self, *keys):
        return self.read(self.analysis.list_gaps(None), *keys)

    def compilations(self, *keys):
        return self.read(self.analysis.list_compilations(None), *keys)

    def notes(self, key="key"):
        return self.read(self.analysis.list_notes(None), key)

    def warnings(self):
        return [each.get_name() for each in self.document.get_diagnostics()]

    def query(self, sql):
        return [tuple(row.values()) for row in rows(self.document.query(sql, None))]

    def top(self, by, *keys, **where):
        grouping = getattr(Tracery.Grouping, by.upper())
        table = self.document.compute_totals(grouping, Tracery.Filter(**where), None)
        return self.read(table, *keys or ["name", "total_ps"])

    def derived(self, row):
        """(name, start, duration) of the spans on all derived tracks of this name."""
        return [(event.get_name(), self.in_unit(event.get_start()),
                 self.in_unit(event.get_duration()))
                for track in self.analysis.get_tracks() if track.get_name() == row
                for event in track]

    def compare(self, after, by="name"):
        grouping = getattr(Tracery.Grouping, by.upper())
        return Tracery.Comparison.new(self.document, None, after.document, None, grouping, None)
