# SPDX-License-Identifier: MIT
"""Writes TFRecord files and TensorFlow debugger dumps."""

import struct

from wire import message

STEM = "tfdbg_events.1700000000.host.example"


def checksum(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def record(payload):
    size = struct.pack("<Q", len(payload))
    return size + checksum(size) + payload + checksum(payload)


def event(number, content):
    return record(message({1: 1700000000.5, number: content}))


def source_file(path, text=None):
    return event(4, {1: path, 3: None if text is None else text.split("\n")})


def frame(frame_id, file_index, line, function):
    return event(6, {1: frame_id, 2: {1: file_index, 2: line, 4: function}})


def graph_op(op_type, name, graph, frame_ids):
    return event(7, {1: op_type, 2: name, 3: graph, 8: {2: frame_ids}})


def execution(op_type, frame_ids):
    return event(9, {1: op_type, 8: {2: frame_ids}})


def small_dump():
    """{suffix: [record, …]}"""
    return {
        "metadata": [event(3, {1: "2.19.0", 2: "debug.Event:1"})],
        "source_files": [
            source_file("/gone/main.py", "import net\r\n\r\nnet.run()\r\n"),
            source_file("/gone/binary.so"),
            source_file("/gone/net.py", "def run():\n    return a @ b"),
        ],
        "stack_frames": [frame("m", 0, 3, "<module>"), frame("n", 2, 2, "run")],
        "graphs": [
            graph_op("MatMul", "mm", "run", ["m", "n"]),
            graph_op("Add", "add", "run", ["n"]),
            graph_op("MatMul", "mm", "run", ["m"]),
        ],
        "execution": [execution("Cast", ["m"]), execution("Mul", ["m", "n"])],
        "graph_execution_traces": [],
    }


def write_dump(folder, dump, stem=STEM):
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, records in dump.items():
        (folder / f"{stem}.{suffix}").write_bytes(b"".join(records))
    return folder
