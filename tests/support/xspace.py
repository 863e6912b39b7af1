# SPDX-License-Identifier: MIT
"""Builds XSpace files by hand.

    space = Space(hostname="trainer")
    stream = space.plane("/device:GPU:0").line("Stream #1")
    stream.event("gemm", 5 * US, 2 * US, correlation_id=7, hlo_op="dot.1")
    path.write_bytes(bytes(space))
"""

from wire import message

NS, US, MS = 10**3, 10**6, 10**9


class Unsigned(int):
    """A stat to be stored as uint64_value."""


class Ref(str):
    """A stat to be stored as ref_value."""


class Line:
    def __init__(self, plane, fields):
        self.plane, self.fields, self.events = plane, fields, []

    def event(self, name, offset_ps, duration_ps=0, stats=None, **more_stats):
        """The name may be a key that Plane.metadata() returned."""
        return self._add(name, {2: offset_ps}, duration_ps, {**(stats or {}), **more_stats})

    def total(self, name, occurrences, duration_ps, **stats):
        """An aggregated event, which has no start."""
        return self._add(name, {5: occurrences}, duration_ps, stats)

    def _add(self, name, data, duration_ps, stats):
        key = name if isinstance(name, int) else self.plane.event_key(name)
        fields = {1: key or None, 3: duration_ps or None, 4: self.plane.encode_stats(stats), **data}
        self.events.append(message(dict(sorted(fields.items()))))
        return self

    def __bytes__(self):
        return message(dict(sorted({**self.fields, 4: self.events}.items())))


class Plane:
    def __init__(self, name, id=0, stats=None):
        self.name, self.id, self.lines = name, id, []
        self.event_keys, self.event_metadata, self.stat_keys = {}, {}, {}
        self.stats = self.encode_stats(stats or {})

    def line(self, name="", id=None, timestamp_ns=0, display_id=None, display_name=None):
        id = len(self.lines) + 1 if id is None else id
        fields = {1: id or None, 2: name or None, 3: timestamp_ns or None}
        self.lines.append(Line(self, {**fields, 10: display_id, 11: display_name}))
        return self.lines[-1]

    def metadata(self, name, display_name=None, stats=None, key=None, **more_stats):
        """Adds event metadata, which later events of this name use. Returns its key."""
        key = len(self.event_metadata) + 1 if key is None else key
        encoded = self.encode_stats({**(stats or {}), **more_stats})
        self.event_metadata[key] = {1: key, 2: name, 4: display_name, 5: encoded}
        self.event_keys[name] = key
        return key

    def event_key(self, name):
        return self.event_keys[name] if name in self.event_keys else self.metadata(name)

    def stat_key(self, name):
        return self.stat_keys.setdefault(name, len(self.stat_keys) + 1)

    def encode_stats(self, stats):
        """A name that is an int is used as the key itself; None is a stat without a value."""
        return [
            {1: name if isinstance(name, int) else self.stat_key(name), **self._value(value)}
            for name, value in stats.items()
        ]

    def _value(self, value):
        if value is None:
            return {}
        if isinstance(value, Ref):
            return {7: self.stat_key(str(value))}
        if isinstance(value, int):
            return {3 if isinstance(value, Unsigned) or value >= 2**63 else 4: value}
        return {{float: 2, str: 5, bytes: 6}[type(value)]: value}

    def __bytes__(self):
        return message({
            1: self.id or None,
            2: self.name,
            3: self.lines,
            4: [{1: key, 2: value} for key, value in self.event_metadata.items()],
            5: [{1: key, 2: {1: key, 2: name}} for name, key in self.stat_keys.items()],
            6: self.stats,
        })


class Space:
    def __init__(self, hostname=None, start_ns=None, stop_ns=None, errors=(), warnings=()):
        self.planes, self.hostname = [], hostname
        self.errors, self.warnings = list(errors), list(warnings)
        if start_ns is not None:
            self.plane(
                "Task Environment",
                profile_start_time=Unsigned(start_ns),
                profile_stop_time=Unsigned(stop_ns or start_ns + 10**9),
            )

    def plane(self, name, id=0, stats=None, **more_stats):
        self.planes.append(Plane(name, id, {**(stats or {}), **more_stats}))
        return self.planes[-1]

    def __bytes__(self):
        return message({1: self.planes, 2: self.errors, 3: self.warnings, 4: self.hostname})
