# SPDX-License-Identifier: MIT
"""Writes the source pane's captures and stack frames into a folder."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path += [str(TESTS / "support"), str(TESTS / "frames")]

from tfrecord import frame, graph_op, small_dump, source_file, write_dump  # noqa: E402
from wire import message  # noqa: E402
from xspace import MS, Space  # noqa: E402

OUT = Path(sys.argv[1])


def write(name, content):
    (OUT / name).parent.mkdir(parents=True, exist_ok=True)
    (OUT / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))


def capture(mm_ms):
    space = Space()
    line = space.plane("/host:CPU").line("main")
    for i, (node, kind, duration_ms) in enumerate(
            [("mm", "MatMul", mm_ms), ("add", "Add", 2), ("twin", "Mul", 1), ("lost", "Neg", 11)]):
        line.event(line.plane.metadata(f"{node}:{kind}", display_name=kind), 20 * i * MS,
                   duration_ms * MS)
    return space


def dump():
    return small_dump() | {
        "source_files": [
            source_file("/gone/main.py", "import net\n\nnet.run()\n"),
            source_file("/gone/net.py", "def run():\n    c = a @ b\n    return c + 1\n"),
            source_file("/env/site-packages/tf/ops.py", "def matmul():\n    make_op()\n"),
        ],
        "stack_frames": [
            frame("main", 0, 3, "<module>"), frame("mm", 1, 2, "run"), frame("add", 1, 3, "run"),
            frame("lib1", 2, 1, "dispatch"), frame("lib2", 2, 2, "make_op"),
        ],
        "graphs": [
            graph_op("MatMul", "mm", "f", ["main", "mm", "lib1", "lib2"]),
            graph_op("Add", "add", "f", ["main", "add"]),
            graph_op("Mul", "twin", "f", ["main"]),
            graph_op("Mul", "twin", "g", ["main", "add"]),
        ],
        "execution": [],
    }


def debug_info(path, **place):
    numbers = {"line": 2, "column": 3, "function": 4, "code": 5}
    fields = {numbers[key]: value for key, value in place.items()}
    return message({1: path, 2: {1: "op@f", 2: {1: fields}}})


for name, mm_ms in [("before", 6), ("after", 9)]:
    write(f"{name}/host.xplane.pb", capture(mm_ms))
    write_dump(OUT / name / "dump", dump())

write("changed/info.pb", debug_info("/gone/net.py", line=2, function="run", code="c = a @ b"))
write("changed/net.py", "def run():\n    return 0\n")
write("lost/info.pb", debug_info("/gone/<b>&.py", line=7, code="c = a < b"))
write("long/info.pb", debug_info("/gone/long.py", line=3000, column=8))
write("long/long.py", "x" * 500000 + "\n" + "".join(f"value = step{i}()\n" for i in range(2, 4000)))

space = Space()
space.plane("/host:CPU").line("python").event("$net.py:1 run", 0, 4 * MS)
write("tracer/host.xplane.pb", space)
write("tracer/src/net.py", "def run():\n    return 0\n")
