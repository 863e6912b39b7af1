# SPDX-License-Identifier: MIT
"""What the tests of the timeline formats share."""

import ctypes
import os

from harness import TestCase, cli, cli_json
from xspace import US, Space

UNIX_NS = 1_800_000_000_000_000_000


def small_space(hostname=None, start_ns=None, stop_ns=None, n_events=3):
    space = Space(hostname, start_ns, stop_ns)
    line = space.plane("/host:CPU").line("main")
    for i in range(n_events):
        line.event(f"step {i % 3}", i * 10 * US, 5 * US, number=i)
    return space


def obey_permissions():
    """As preexec_fn: makes a program that runs as root heed file modes, as any other does."""
    drop_capability, dac_override, dac_read_search = 24, 1, 2
    if os.geteuid() == 0:
        for capability in dac_override, dac_read_search:
            ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


class FormatCase(TestCase):
    def events(self, content, *keys):
        """The values of these keys for each event, in the order of tracks and time."""
        rows = cli_json("events", "--args", self.write("capture", content))
        return [tuple(row[key] for key in keys) if keys[1:] else row[keys[0]] for row in rows]

    def info(self, content):
        return cli_json("info", self.write("capture", content))[0]

    def diagnostics(self, content):
        return {item["name"]: item["count"] for item in self.info(content)["diagnostics"]}

    def assert_refused(self, path, *phrases, **options):
        done = cli("info", path, status=1, **options)
        self.assertEqual(done.stdout, "")
        for phrase in (path.name, *phrases):
            self.assertIn(phrase, done.stderr)
