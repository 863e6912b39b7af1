# SPDX-License-Identifier: MIT
"""The rules of docs/architecture.md on who may include whom, and who may know what.

Each check takes the sources as a dictionary from a path below src/ to the file's text, and gives
a line for each offence.
"""

import posixpath
import re

# A folder includes only those before it.
LIBRARY = ["store", "formats", "dialects", "load", "analysis", "query", "export", "paint",
           "record", "api"]
APP = ["core", "widgets", "views", "window"]

# The subfolders of these stand side by side, and do not know one another.
FAMILIES = {"formats", "dialects", "views"}
# An XSpace holds programs.
SIBLINGS_ALLOWED = {("formats/xspace", "formats/hlo")}
USERS_OF_COMMON_FORMATS = {"formats", "dialects", "load", "export", "record"}

PUBLIC_HEADER = "libtracery/api/tracery.h"
PAINTER_HEADER = re.compile(r"libtracery/(paint/.*|api/trc-[\w-]*painters?\.h)")
TOOLKIT_HEADER = re.compile(r"(gtk|gdk|gsk|gtksourceview)/.*|adwaita\.h")
SEARCH_PATH = ["libtracery", "", "libtracery/api", "app"]

XLA_NAME = re.compile(
    r"\b(hlo_op|hlo_module|hlo_category|run_id|correlation_id|step_num|group_id|program_id"
    r"|device_ordinal|kernel_details|memcpy_details|XLA Ops|XLA Modules|XLA TraceMe)\b"
    r"|Iterator::|backend_compile|ThreadpoolListener|PjitFunction|ExecutorState::"
)
# By the start of a path and of a name. The store declares the keys that formats and dialects
# share, TRC_KEY_OTHER stands for no name, and two of our derived tracks have XProf's names.
NAMES_ALLOWED = [
    ("", "TRC_KEY_OTHER"),
    ("libtracery/formats/", ""),
    ("libtracery/dialects/", ""),
    ("libtracery/store/trc-args.", "TRC_KEY_"),
    ("libtracery/analysis/trc-derived", "XLA Modules"),
    ("libtracery/analysis/trc-derived", "XLA Ops"),
]

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"]+)[>"]', re.MULTILINE)


class Place:
    """Where a file lies: libtracery/formats/hlo/x.c has the part "libtracery", the layer
    "formats" and the member "formats/hlo"."""

    def __init__(self, path):
        folders = path.split("/")[:-1]
        self.path = path
        self.part = folders[0] if folders else None
        self.layer = folders[1] if len(folders) > 1 else None
        self.member = "/".join(folders[1:3]) if len(folders) > 2 else None

    def is_shared_by_family(self):
        return self.member in (None, f"{self.layer}/common")


def object_within(order, source, header):
    """Why a file may not include a header of its own part, or None."""
    if header.layer not in order:
        return "the header is in no layer"
    if source.layer is not None and order.index(header.layer) > order.index(source.layer):
        return f"{source.layer} comes before {header.layer}"
    if source.layer != header.layer or source.layer not in FAMILIES:
        return None
    if source.member == header.member or header.is_shared_by_family():
        return None
    if (source.member, header.member) in SIBLINGS_ALLOWED:
        return None
    return f"{source.layer} do not include one another"


def object_in_library(source, header):
    if header.part != "libtracery":
        return "the library knows no program"
    if header.layer == "load" and source.layer not in ("load", "api"):
        return "only api includes load"
    if header.member == "formats/common":
        is_allowed = source.layer in USERS_OF_COMMON_FORMATS
        return None if is_allowed else "formats/common is for readers and writers"
    if header.layer in ("formats", "dialects") and source.layer not in (header.layer, "load"):
        return "only load includes a format or a dialect"
    return object_within(LIBRARY, source, header)


def object_in_app(source, header):
    if header.part == "app":
        return object_within(APP, source, header)
    if header.path == PUBLIC_HEADER or PAINTER_HEADER.fullmatch(header.path):
        return None
    return "the app uses only the public header and the painters"


def object_to(source, header):
    """Why a file may not include a header of ours, or None."""
    if header.part == "base":
        return None
    if source.part == "libtracery":
        return object_in_library(source, header)
    if source.part == "app":
        return object_in_app(source, header)
    if source.part == "base":
        return "base includes nothing else"
    if header.part == source.part or header.path == PUBLIC_HEADER:
        return None
    return f"{source.part} uses only the public header"


def object_to_foreign(source, name, is_quoted):
    """Why a file may not include a header from outside src/, or None."""
    if TOOLKIT_HEADER.fullmatch(name) and source.part != "app":
        return "only the app uses GTK"
    if name.endswith(".pb-c.h"):
        knows_encodings = source.part == "libtracery" and source.layer in ("formats", "export")
        return None if knows_encodings else "only formats and writers know the messages"
    return "no such header" if is_quoted else None


def resolve(sources, path, name):
    for folder in [posixpath.dirname(path), *SEARCH_PATH]:
        candidate = posixpath.normpath(posixpath.join(folder, name))
        if candidate in sources:
            return candidate
    return None


def is_in_a_layer(place):
    if place.part == "libtracery":
        return place.layer in LIBRARY
    if place.part == "app":
        return place.layer in APP or place.path == "app/main.c"
    return place.part in ("base", "cli")


def check_includes(sources):
    for path, text in sources.items():
        source = Place(path)
        if not is_in_a_layer(source):
            yield f"{path}: is in no layer"
            continue
        for bracket, name in INCLUDE.findall(text):
            header = resolve(sources, path, name)
            if header is None:
                objection = object_to_foreign(source, name, bracket == '"')
            else:
                objection = object_to(source, Place(header))
            if objection is not None:
                yield f"{path}: includes {name}, but {objection}"


def split_code(text):
    """The code without comments and literals, and the string literals."""
    strings = [token for token in TOKEN.findall(text) if token.startswith('"')]
    return TOKEN.sub(" ", text), strings


def check_event_layout(sources):
    for path, text in sources.items():
        code, _ = split_code(text)
        if not path.startswith("libtracery/store/") and re.search(r"(\.|->)\s*stored\b", code):
            yield f"{path}: uses a track's `stored`, whose layout only store knows"


def may_know(path, name):
    return any(path.startswith(place) and name.startswith(start) for place, start in NAMES_ALLOWED)


def check_recorder_names(sources):
    for path, text in sources.items():
        code, strings = split_code(text)
        names = re.findall(r"\bTRC_KEY_\w+", code)
        names += [match[0] for string in strings for match in XLA_NAME.finditer(string)]
        for name in sorted(set(names)):
            if not may_know(path, name):
                yield f"{path}: knows {name}, which is for formats and dialects"
