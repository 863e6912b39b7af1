# SPDX-License-Identifier: MIT
"""What Python tests share: paths, the CLI and the typelib."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE_ROOT = Path(__file__).resolve().parents[2]
BUILD_ROOT = Path(os.environ.get("TRACERY_BUILD_ROOT", SOURCE_ROOT / "_build"))
CLI = os.environ.get("TRACERY_CLI", str(BUILD_ROOT / "src/cli/tracery-cli"))
DATA = SOURCE_ROOT / "tests/data"
SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")


def samples(*parts):
    """A path under TRACERY_SAMPLES; skips the test when that is unset."""
    root = os.environ.get("TRACERY_SAMPLES")
    if not root:
        raise unittest.SkipTest("TRACERY_SAMPLES is not set")
    return Path(root, *parts)


def some(items, what):
    """The items as a list. A sweep over nothing would pass, so none is a failure."""
    found = list(items)
    if not found:
        raise AssertionError(f"found no {what}")
    return found


def find_paths(folder, pattern="*"):
    """What a glob matches in a folder, sorted; "**/" descends. No match is a failure."""
    return some(sorted(Path(folder).glob(pattern)), f"{pattern} in {folder}")


def import_tracery():
    import gi

    gi.require_version("Tracery", "1")
    from gi.repository import Tracery

    return Tracery


def child_environment(**variables):
    """For another program: without the sanitizer that Python needs preloaded."""
    env = dict(os.environ)
    if SANITIZED:
        del env["LD_PRELOAD"]
        env["ASAN_OPTIONS"] += ":detect_leaks=1:exitcode=99"
        env["UBSAN_OPTIONS"] += ":exitcode=99"
    return env | variables


def cli(*args, status=0, env=None, binary=False, **options):
    """Runs tracery-cli and checks its exit status, unless that is None."""
    options.setdefault("stdout", subprocess.PIPE)
    if not binary:
        options["encoding"] = "utf-8"
    done = subprocess.run(
        [CLI, *map(str, args)],
        stderr=subprocess.PIPE,
        env=child_environment(**(env or {})),
        **options,
    )
    if status is not None and done.returncode != status:
        raise AssertionError(f"{done.args}: status {done.returncode}, not {status}\n{done.stderr}")
    return done


def cli_json(command, *args, **options):
    """The rows that a command gives with --json."""
    output = cli(command, "--json", *args, **options).stdout
    return [json.loads(line) for line in output.split("\n") if line]


class TestCase(unittest.TestCase):
    """Gives each test a scratch folder, self.dir."""

    maxDiff = 4000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def write(self, name, content):
        """Writes text, bytes or a message to the scratch folder, and returns the path."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return path

    def list_written(self):
        """The files in and below the scratch folder, by their sorted relative names."""
        files = [path for path in self.dir.rglob("*") if not path.is_dir()]
        return sorted(str(path.relative_to(self.dir)) for path in files)
