#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Adds up each track's events with NumPy, and names the one that takes longest: totals.py PATH"""

import sys

import gi
import numpy

gi.require_version("Tracery", "1")
from gi.repository import GLib, Tracery  # noqa: E402

try:
    document = Tracery.Document.new_for_path(sys.argv[1])
except GLib.Error as error:
    sys.exit(error.message)

for device in document.get_devices():
    for track in device.get_tracks():
        durations = numpy.frombuffer(track.dup_durations().get_data(), numpy.int64)
        name_ids = numpy.frombuffer(track.dup_name_ids().get_data(), numpy.uint32)
        if len(durations) > 0:
            longest = int(numpy.bincount(name_ids, weights=durations).argmax())
            print(track.get_name(), f"{durations.sum()} ps", track.lookup_name(longest), sep="\t")
