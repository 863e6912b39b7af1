# SPDX-License-Identifier: MIT
"""Prints how long it takes to load a capture and add up its durations.

Usage: sum_durations.py tracery|jax PATH
"""

import sys
import time


def with_tracery():
    import gi
    import numpy

    gi.require_version("Tracery", "1")
    from gi.repository import Tracery

    return lambda path: sum(
        int(numpy.frombuffer(track.dup_durations().get_data(), numpy.int64).sum())
        for device in Tracery.Document.new_for_path(path).get_devices()
        for track in device.get_tracks()
    ) / 1000


def with_jax():
    from jax.profiler import ProfileData

    return lambda path: sum(
        event.duration_ns
        for plane in ProfileData.from_file(path).planes
        for line in plane.lines
        for event in line.events
    )


if __name__ == "__main__":
    add_up = {"tracery": with_tracery, "jax": with_jax}[sys.argv[1]]()
    start = time.monotonic()
    print("sum_ns", add_up(sys.argv[2]))
    print("sum_s", time.monotonic() - start)
