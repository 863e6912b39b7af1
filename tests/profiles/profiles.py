# SPDX-License-Identifier: MIT
"""Builds pprof and OTLP messages, and reads answers through the typelib."""

import struct

from harness import import_tracery
from wire import message, packed

Tracery = import_tracery()

from gi.repository import Gio, GLib  # noqa: E402

Error = GLib.Error


def load(*contents, layout=None):
    loader = Tracery.Loader.new()
    loader.set_otlp_layout(layout)
    for number, content in enumerate(contents):
        loader.add_bytes(f"input{number}", GLib.Bytes.new(content))
    return loader.load(None)


def tree(document, sample_type=None, group_by=None, labels=(), **properties):
    selection = Tracery.Filter(**properties)
    for key, value in labels:
        selection.add_label(key, value)
    return document.find_profile(sample_type).compute_call_tree(group_by, selection, None)


def written(write, *args):
    stream = Gio.MemoryOutputStream.new_resizable()
    write(*args, stream, None)
    stream.close(None)
    return stream.steal_as_bytes().get_data()


def folded(call_tree):
    """{stack: weight}"""
    lines = written(call_tree.write_folded).decode().splitlines()
    return {stack: int(weight) for stack, weight in (line.rsplit(" ", 1) for line in lines)}


def column(table, key="total"):
    return {row.get_string("name"): row.get_integer(key) for row in table}


def diagnostics(document):
    return {item.get_name(): item.get_count() for item in document.get_diagnostics()}


def pprof(stacks, types=(("cpu", "count"),), extra=b""):
    """From [("a;b", values)]. Function f is in f.c, at the line after a colon if any."""
    strings, locations = {"": 0}, {}

    def text(value):
        return strings.setdefault(value, len(strings))

    def place(frame):
        # Ids are sparse, and as large as addresses.
        return locations.setdefault(frame, 2**60 + 7 * len(locations))

    fields = {1: [{1: text(name), 2: text(unit)} for name, unit in types]}
    fields[2] = [
        {1: packed(place(frame) for frame in reversed(stack.split(";")) if frame), 2: values}
        for stack, values in stacks
    ]
    fields[4], fields[5] = [], []
    for frame, key in locations.items():
        name, _, line = frame.partition(":")
        fields[4].append({1: key, 4: {1: key, 2: int(line or 0)}})
        fields[5].append({1: key, 2: text(name), 4: text(name + ".c")})
    return message(fields | {6: list(strings)}) + extra


def times(*nanoseconds):
    return struct.pack(f"<{len(nanoseconds)}Q", *nanoseconds)


class Otlp:
    """A ProfilesData message in layout 1.10."""

    def __init__(self):
        self.strings = {"": 0}
        self.tables = {number: [{}] for number in (1, 2, 3, 4, 6, 7)}
        self.resources = []

    def text(self, value):
        return self.strings.setdefault(value, len(self.strings))

    def add(self, table, entry):
        self.tables[table].append(entry)
        return len(self.tables[table]) - 1

    def line(self, name, line=0):
        return {1: self.add(3, {1: self.text(name), 3: self.text(name + ".c")}), 2: line}

    def stack(self, *locations):
        """Outermost first; a name, or the fields of a Location."""
        entries = [{3: self.line(item)} if isinstance(item, str) else item for item in locations]
        return self.add(7, {1: packed(self.add(2, entry) for entry in reversed(entries))})

    def attribute(self, key, value):
        return self.add(6, {1: self.text(key), 2: {1: value} if isinstance(value, str) else value})

    def profile(self, samples, sample_type="cpu", resource=None, attributes=None):
        profile = {1: {1: self.text(sample_type), 2: self.text("count")}, 2: samples}
        self.resources.append({1: {1: resource}, 2: {2: profile | {11: attributes}}})
        return self

    def __bytes__(self):
        return message({1: self.resources, 2: self.tables | {5: list(self.strings)}})


def otlp(*stacks):
    """One sample of weight 1 for each stack, written as "a;b"."""
    data = Otlp()
    return bytes(data.profile([{1: data.stack(*s.split(";")), 4: packed([1])} for s in stacks]))


def framed(*records):
    return b"".join(struct.pack(">I", len(record)) + record for record in records)
