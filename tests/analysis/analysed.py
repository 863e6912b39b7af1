# SPDX-License-Identifier: MIT
"""What the analysis tests share."""

from harness import DATA, import_tracery
from wire import message

Tracery = import_tracery()
JAX_TRAIN = DATA / "timeline/jax-train.xplane.pb.zst"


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
