# SPDX-License-Identifier: MIT
"""Plain, slow readers of XSpace and Trace, written from the formats and not from the library.

Both give a Counter of (device, track, name, start_ps, duration_ps, arguments).
"""

import functools
import struct
from collections import Counter

from wire import parse, signed


def number(fields, key):
    return signed(fields.get(key, [0])[-1])


def text(fields, key):
    return fields.get(key, [b""])[-1].decode(errors="replace").replace("\0", "\ufffd")


def table(fields, key):
    entries = map(parse, fields.get(key, []))
    return {number(entry, 1): parse(entry.get(2, [b""])[-1]) for entry in entries}


def freeze(args):
    return frozenset((k, v["bytes"] if isinstance(v, dict) else v) for k, v in args.items())


def count_rows(rows):
    """The same form for the rows of `events --json --args`."""
    keys = ("device", "track", "name", "start_ps", "duration_ps")
    return Counter((*(row[key] for key in keys), freeze(row["args"])) for row in rows)


def read_stat(data, names):
    stat = parse(data)
    values = {
        2: lambda stat: struct.unpack("<d", stat[2][-1])[0],
        3: lambda stat: stat[3][-1],
        4: lambda stat: number(stat, 4),
        5: lambda stat: text(stat, 5),
        6: lambda stat: len(stat[6][-1]),
        7: lambda stat: text(names[number(stat, 7)], 2),
    }
    return text(names[number(stat, 1)], 2), values[max(stat)](stat)


def read_xspace(data):
    events = Counter()
    for plane in map(parse, parse(data)[1]):
        kinds, names = table(plane, 4), table(plane, 5)
        read = functools.cache(functools.partial(read_stat, names=names))
        for line in map(parse, plane.get(3, [])):
            for event in map(parse, line.get(4, [])):
                kind = kinds[number(event, 1)]
                events[
                    text(plane, 2),
                    text(line, 11) or text(line, 2),
                    text(kind, 4) or text(kind, 2),
                    number(line, 3) * 1000 + number(event, 2),
                    number(event, 3),
                    freeze(dict(map(read, kind.get(5, []) + event.get(4, [])))),
                ] += 1
    return events


def read_trace(data):
    trace, events = parse(data), Counter()
    devices = table(trace, 1)
    resources = {key: table(device, 3) for key, device in devices.items()}
    for event in map(parse, trace[4]):
        resource = resources.get(number(event, 1), {}).get(number(event, 2), {})
        events[
            text(devices.get(number(event, 1), {}), 1),
            text(resource, 1) or str(number(event, 2)),
            text(event, 3),
            number(event, 9),
            number(event, 10),
            freeze({text(arg, 1): text(arg, 2) for arg in map(parse, event.get(11, []))}),
        ] += 1
    return events
