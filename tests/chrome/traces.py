# SPDX-License-Identifier: MIT
"""Builds small Chrome traces, and reads them with the command line."""

import json

from harness import TestCase, cli_json

US = 10**6


def entry(phase, name, time, **members):
    return {"ph": phase, "name": name, "pid": 1, "tid": 1, "ts": time} | members


def span(name, time, duration, **members):
    return entry("X", name, time, dur=duration, **members)


def metadata(what, pid, tid, **args):
    return {"ph": "M", "name": what, "pid": pid, "tid": tid, "args": args}


class TraceTest(TestCase):
    def save(self, content, name="trace.json"):
        is_text = isinstance(content, (str, bytes))
        return self.write(name, content if is_text else json.dumps(content))

    def events(self, content, *keys):
        """Each event's name, start and duration in microseconds, or else the given keys."""
        rows = cli_json("events", "--args", self.save(content))
        if keys:
            return [tuple(row[key] for key in keys) for row in rows]
        return [(row["name"], row["start_ps"] / US, row["duration_ps"] / US) for row in rows]

    def info(self, content):
        return cli_json("info", self.save(content))[0]

    def diagnostics(self, content):
        counts = {}
        for found in self.info(content)["diagnostics"]:
            counts[found["name"]] = counts.get(found["name"], 0) + found["count"]
        return counts

    def query(self, content, sql):
        return [tuple(row.values()) for row in cli_json("query", sql, self.save(content))]
