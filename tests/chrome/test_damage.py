# SPDX-License-Identifier: MIT
"""A Chrome trace that is not valid JSON opens with what can be trusted, and says what was lost."""

import gzip
import json

from harness import cli
from traces import TraceTest, span

A, B, C = (json.dumps(span(name, 10**9 + time, 1)) for time, name in enumerate("abc"))
BASE = '"baseTimeNanoseconds": 1700000000000000000'
ORIGIN_NS = 1700001000000000000
BROKEN = [
    '{"ph": "X", "name": "say "hello", "world"", "ts": 5}',
    '{"ph": "X", "name": "5" disk", "ts": 5}',
    '{"ph": "X", "name": "C:\\dir\\", "ts": 5}',
    '{"ph": "X", "ts": 5, "args": {"a": "say "hello""}}',
    '{"ph": "X", "ts": 5, "args": {"a": , "b": [{"c": 1}, {"d": 2}]}}',
    '{"ph": "X", "ts": 5, "args": {"a": [1}}',
    '{"ph": "X", "ts": 5, "args": {"a": 1}',
    '{"ph": "X", "ts": 5 "dur": 1}',
    '{"ph": "X", "ts": \0\0\0\0}',
    '{"ph": "X", "ts": NaN}',
    '{"ph": "X", "ts": 5, "dur": "long"}',
    '{"ph": "X"}',
    '{"ph": "X", "ts": 5, "args": ' + "[" * 10**5 + "]" * 10**5 + "}",
]


class Damage(TraceTest):
    def check(self, text, names, diagnostics):
        self.assertEqual("".join(name for name, in self.events(text, "name")), names, text[:300])
        self.assertEqual(self.diagnostics(text), diagnostics, text[:300])

    def test_an_array_need_not_be_closed(self):
        for end in ("", ",", ",\n", ",]", "]"):
            self.check(f"[{A},\n{B}{end}", "ab", {})

    def test_cut_files(self):
        for size in (1, 2, 9, 22, len(B) - 1):
            self.check(f"[{A},{B[:size]}", "a", {"truncated": 1})
        for end in ("", ",", "]", '],"other', '],"other": [1'):
            self.check(f'{{"traceEvents": [{A},{B}{end}', "ab", {"truncated": 1})

    def test_cut_before_the_first_event(self):
        for text in ('{"displayTimeUnit": "ms", "tra', '{"traceEvents": [{"ph": "X", "na'):
            self.assertIn("before its first event", cli("info", self.save(text), status=1).stderr)

    def test_cut_compression(self):
        trace = [span(str(time), time, 1) for time in range(20000)]
        packed = gzip.compress(json.dumps({"traceEvents": trace}).encode())
        names = self.events(packed[:len(packed) // 2], "name")
        self.assertEqual(names, [(str(time),) for time in range(max(len(names), 5000))])
        self.assertIn("truncated", self.diagnostics(packed[:len(packed) // 2]))

    def test_a_broken_entry_is_dropped(self):
        for broken in BROKEN:
            self.check(f"[{A},{broken} ,\r\n {B},{C}]", "abc", {"damaged": 1})

    def test_broken_entries_are_counted(self):
        self.check(f"[{BROKEN[0]},{BROKEN[1]},{A},null,{B},{BROKEN[3]}]", "ab", {"damaged": 4})

    def test_a_broken_last_entry_leaves_what_follows(self):
        text = f'{{"traceEvents": [{A},{BROKEN[0]}\n],{BASE}}}'
        self.check(text, "a", {"damaged": 1})
        self.assertEqual(self.info(text)["origin_ns"], ORIGIN_NS)

    def test_the_place_of_damage_is_given(self):
        found, = self.info(f"[{A},{BROKEN[0]},{B}]")["diagnostics"]
        self.assertIn(f"at byte {len(A) + 2}", found["message"])

    def test_broken_members_around_the_entries(self):
        log = '"INFO": ["said "no"", {"a": 1}]'
        for members in (f'"traceEvents": [{A}], {log}, {BASE}',
                        f'{log}, {BASE}, "traceEvents": [{A}]'):
            self.check("{%s}" % members, "a", {"damaged": 1})
            self.assertEqual(self.info("{%s}" % members)["origin_ns"], ORIGIN_NS)

    def test_text_after_the_trace(self):
        self.check(f"[{A}][{B}]", "a", {"damaged": 1})
        self.check(f'{{"traceEvents": [{A}]}}\n{{"traceEvents": [{B}]}}', "a", {"damaged": 1})

    def test_bare_words(self):
        text = '[{"ph":"X","ts":1,"args":{"a":inf,"b":nan,"c":NaN,"d":-Infinity,"e":N/A}}]'
        self.assertEqual(self.events(text, "args"),
                         [({"a": "inf", "b": "nan", "c": "NaN", "d": "-Infinity", "e": "N/A"},)])

    def test_odd_strings(self):
        odd, read = b"\xff\t\n C:\\Users\\user\\me \\ud800", "\ufffd\t\n C:\\Users\\user\\me \ufffd"
        text = b'[{"ph":"X","ts":1,"name":"%s","args":{"a":"%s"}}]' % (odd, odd)
        self.assertEqual(self.events(text, "name", "args"), [(read, {"a": read})])
        self.assertEqual(self.diagnostics(text), {})
