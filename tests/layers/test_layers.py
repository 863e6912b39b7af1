# SPDX-License-Identifier: MIT
"""The sources keep to their layers, and each rule catches what it is meant to."""

import layers
from harness import SOURCE_ROOT, TestCase, find_paths

# A file, and a header that it may include.
ALLOWED = [
    ("base/a.c", "base/a.h"),
    ("libtracery/store/a.c", "base/a.h"),
    ("libtracery/formats/otlp/a.c", "libtracery/formats/common/a.h"),
    ("libtracery/formats/xspace/a.c", "libtracery/formats/hlo/a.h"),
    ("libtracery/load/a.c", "libtracery/formats/otlp/a.h"),
    ("libtracery/load/a.c", "libtracery/dialects/xla/a.h"),
    ("libtracery/query/sql/a.c", "libtracery/query/events/a.h"),
    ("libtracery/export/a.c", "libtracery/formats/common/a.h"),
    ("libtracery/api/a.c", "libtracery/load/a.h"),
    ("cli/a.c", "libtracery/api/tracery.h"),
    ("app/core/a.c", "libtracery/paint/timeline/a.h"),
    ("app/views/flame/a.c", "app/widgets/a.h"),
    ("app/window/a.c", "app/views/flame/a.h"),
    ("app/main.c", "app/window/a.h"),
]

FORBIDDEN = [
    ("base/a.c", "libtracery/store/a.h"),
    ("libtracery/store/a.c", "libtracery/analysis/a.h"),
    ("libtracery/store/a.c", "libtracery/formats/common/a.h"),
    ("libtracery/formats/common/a.c", "libtracery/formats/otlp/a.h"),
    ("libtracery/formats/hlo/a.c", "libtracery/formats/xspace/a.h"),
    ("libtracery/formats/xspace/a.c", "libtracery/dialects/xla/a.h"),
    ("libtracery/dialects/xla/a.c", "libtracery/formats/xspace/a.h"),
    ("libtracery/dialects/pytorch/a.c", "libtracery/dialects/xla/a.h"),
    ("libtracery/analysis/a.c", "libtracery/query/events/a.h"),
    ("libtracery/analysis/a.c", "libtracery/dialects/xla/a.h"),
    ("libtracery/analysis/a.c", "libtracery/formats/common/a.h"),
    ("libtracery/query/a.c", "libtracery/load/a.h"),
    ("libtracery/paint/a.c", "libtracery/api/tracery.h"),
    ("libtracery/api/a.c", "libtracery/formats/otlp/a.h"),
    ("libtracery/api/a.c", "app/core/a.h"),
    ("cli/a.c", "libtracery/paint/a.h"),
    ("cli/a.c", "libtracery/api/trc-object.h"),
    ("app/core/a.c", "libtracery/store/a.h"),
    ("app/core/a.c", "libtracery/api/trc-object.h"),
    ("app/core/a.c", "app/widgets/a.h"),
    ("app/widgets/a.c", "app/views/flame/a.h"),
    ("app/views/compare/a.c", "app/views/flame/a.h"),
    ("app/views/flame/a.c", "app/window/a.h"),
]


def read_sources():
    root = SOURCE_ROOT / "src"
    paths = find_paths(root, "**/*.c") + find_paths(root, "**/*.h")
    return {path.relative_to(root).as_posix(): path.read_text() for path in paths}


class Sources(TestCase):
    maxDiff = None

    def test_includes(self):
        self.assertEqual(list(layers.check_includes(read_sources())), [])

    def test_only_the_store_knows_the_layout_of_events(self):
        self.assertEqual(list(layers.check_event_layout(read_sources())), [])

    def test_only_formats_and_dialects_know_a_recorder(self):
        self.assertEqual(list(layers.check_recorder_names(read_sources())), [])


class Rules(TestCase):
    def count(self, check, path, text, *headers):
        return len(list(check({path: text} | dict.fromkeys(headers, ""))))

    def count_includes(self, path, include, *headers):
        return self.count(layers.check_includes, path, f"#include {include}\n", *headers)

    def test_allowed_includes(self):
        for path, header in ALLOWED:
            self.assertEqual(self.count_includes(path, f'"{header}"', header), 0, (path, header))

    def test_forbidden_includes(self):
        for path, header in FORBIDDEN:
            self.assertEqual(self.count_includes(path, f'"{header}"', header), 1, (path, header))

    def test_any_spelling_is_seen(self):
        path, header = "libtracery/store/a.c", "libtracery/api/tracery.h"
        for include in "<tracery.h>", '"api/tracery.h"', '"../api/tracery.h"', '"missing.h"':
            self.assertEqual(self.count_includes(path, include, header), 1, include)

    def test_foreign_headers(self):
        self.assertEqual(self.count_includes("app/core/a.c", "<gtk/gtk.h>"), 0)
        self.assertEqual(self.count_includes("libtracery/paint/a.c", "<gtk/gtk.h>"), 1)
        self.assertEqual(self.count_includes("cli/a.c", "<adwaita.h>"), 1)
        self.assertEqual(self.count_includes("libtracery/formats/hlo/a.c", '"hlo.pb-c.h"'), 0)
        self.assertEqual(self.count_includes("libtracery/analysis/a.c", '"hlo.pb-c.h"'), 1)

    def test_unknown_folders(self):
        for path in "libtracery/misc/a.c", "libtracery/a.c", "app/a.c", "tools/a.c":
            self.assertEqual(self.count_includes(path, "<glib.h>"), 1, path)

    def test_event_layout(self):
        check = layers.check_event_layout
        self.assertEqual(self.count(check, "libtracery/store/a.c", "track->stored.tags"), 0)
        self.assertEqual(self.count(check, "libtracery/query/a.c", "track->stored.tags"), 1)
        self.assertEqual(self.count(check, "libtracery/query/a.c", "row.track.stored"), 1)
        self.assertEqual(self.count(check, "libtracery/query/a.c", "stored = a->stored_size"), 0)

    def test_recorder_names(self):
        check = layers.check_recorder_names
        for text in 'f ("hlo_op")', "TRC_KEY_FLOW", """f ('"', "Iterator::Map")""":
            self.assertEqual(self.count(check, "libtracery/dialects/xla/a.c", text), 0, text)
            self.assertEqual(self.count(check, "libtracery/analysis/a.c", text), 1, text)
        self.assertEqual(self.count(check, "libtracery/store/trc-args.h", '"hlo_op"'), 1)
        self.assertEqual(self.count(check, "cli/a.c", '/* "hlo_op" */ int run_id;'), 0)
