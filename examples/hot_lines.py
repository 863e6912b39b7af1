#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Prints the ten hottest source lines with their code: hot_lines.py PATH [SOURCE_FOLDER…]"""

import sys

import gi

gi.require_version("Tracery", "1")
from gi.repository import GLib, Tracery  # noqa: E402

try:
    document = Tracery.Document.new_for_path(sys.argv[1])
    lines = document.compute_call_tree(Tracery.Grouping.LINE, None, None).list_lines(None)
except GLib.Error as error:
    sys.exit(error.message)

finder = Tracery.SourceFinder.new(document)
for folder in sys.argv[2:]:
    finder.add_folder(folder)

for row in lines[:10]:
    file, line = row.get_string("file"), row.get_integer("line")
    try:
        code = finder.find(file, None).dup_line(line) or ""
    except GLib.Error:
        code = ""
    print(row.format("self"), f"{file}:{line}", code.strip(), sep="\t")
