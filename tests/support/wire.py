# SPDX-License-Identifier: MIT
"""The protobuf wire format, for fixtures and for checks that do not depend on Tracery."""

import struct


def varint(value):
    value &= 2**64 - 1
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(out + bytes([value]))


def field(number, value):
    """An int is a varint, a float a double, a list a repeated field, and None is left out."""
    if value is None:
        return b""
    if isinstance(value, list):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    data = value.encode() if isinstance(value, str) else bytes(value)
    return varint(number << 3 | 2) + varint(len(data)) + data


def message(fields):
    """Encodes {number: value}; a dict among the values is a nested message."""

    def nest(value):
        if isinstance(value, list):
            return [nest(item) for item in value]
        return message(value) if isinstance(value, dict) else value

    return b"".join(field(number, nest(value)) for number, value in fields.items())


def packed(values):
    return b"".join(map(varint, values))


def read_varint(data, at):
    if data[at] < 0x80:
        return data[at], at + 1
    value = shift = 0
    while True:
        byte = data[at]
        at += 1
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value, at


def parse(data):
    """Decodes one level: {number: [int or bytes, …]}."""
    fields, at = {}, 0
    while at < len(data):
        tag, at = read_varint(data, at)
        if tag & 7 == 0:
            value, at = read_varint(data, at)
        else:
            size, at = read_varint(data, at) if tag & 7 == 2 else ({1: 8, 5: 4}[tag & 7], at)
            value, at = data[at:at + size], at + size
        fields.setdefault(tag >> 3, []).append(value)
    return fields


def signed(value):
    return value - 2**64 if value >= 2**63 else value
