# SPDX-License-Identifier: MIT
"""Runs clang-tidy on every core, with precompiled headers. Usage: tidy.py BUILD_DIR FILE…"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HEADER = Path(__file__).resolve().parent / "pch" / "lint-pch.h"
EXTRA_FLAGS = ["-fno-caret-diagnostics", "-Wno-unknown-warning-option"]

# Flags about the build's own outputs, with the number of values that each takes.
DROPPED_FLAGS = {"-o": 1, "-c": 1, "-MD": 0, "-MQ": 1, "-MF": 1, "-include": 1,
                 "-fpch-preprocess": 0}


def parse_flags(command: str) -> list[str]:
    words = shlex.split(command)
    while not words[0].startswith("-"):
        del words[0]

    flags = []
    while words:
        word = words.pop(0)
        if word in DROPPED_FLAGS:
            del words[:DROPPED_FLAGS[word]]
        else:
            flags.append(word)
    return flags + EXTRA_FLAGS


def read_flags(build: Path) -> dict[Path, list[str]]:
    commands = json.loads((build / "compile_commands.json").read_text())
    return {(build / entry["file"]).resolve(): parse_flags(entry["command"]) for entry in commands}


def select_header_flags(flags: list[str]) -> tuple[str, ...]:
    """Those that bear on the toolkit's headers. Files that agree in them share a header."""
    return tuple(flag for flag in flags if not flag.startswith("-I") or os.path.isabs(flag[2:]))


def uses_gio(flags: list[str]) -> bool:
    return any(flag.endswith("/glib-2.0") for flag in flags)


def run(build: Path, *command) -> bool:
    done = subprocess.run(command, cwd=build, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    sys.stdout.buffer.write(done.stdout)
    sys.stdout.flush()
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    files = [Path(name).resolve() for name in sys.argv[2:]]
    flags = read_flags(build)
    unbuilt = [str(file) for file in files if file not in flags]
    if unbuilt:
        sys.exit(f"Not part of the build in {build}: {', '.join(unbuilt)}")

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        groups = {select_header_flags(flags[file]) for file in files if uses_gio(flags[file])}
        headers = {group: f"{scratch}/{i}.pch" for i, group in enumerate(groups)}

        def precompile(group: tuple[str, ...]) -> bool:
            return run(build, "clang", *group, "-w", "-x", "c-header", HEADER, "-o", headers[group])

        def check(file: Path) -> bool:
            header = headers.get(select_header_flags(flags[file]))
            header_flags = ["-include-pch", header] if header else []
            return run(build, "clang-tidy", "--quiet", file, "--", *flags[file], *header_flags)

        if not all(list(pool.map(precompile, groups))):
            return 1
        return 0 if all(list(pool.map(check, files))) else 1


if __name__ == "__main__":
    sys.exit(main())
