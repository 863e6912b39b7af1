# SPDX-License-Identifier: MIT
"""A bad profile gives a counted diagnostic or an error, never a wrong graph in silence."""

import gzip
import struct

from harness import DATA, TestCase, cli
from profiles import Error, Otlp, diagnostics, folded, framed, load, otlp, pprof, times, tree
from wire import field, message, packed

LINES = gzip.decompress((DATA / "profiles/transcoded-lines.jsonl.gz").read_bytes())
SIGNALS = {
    "traces": ("resourceSpans", message({1: b"t" * 16, 2: b"s" * 8, 5: "GET /", 7: 1.0})),
    "metrics": ("resourceMetrics", message({1: "http.duration", 3: "ms", 7: {1: {3: 1.0}}})),
    "logs": ("resourceLogs", message({1: 1.0, 2: 9, 3: "INFO", 5: {1: "hello"}})),
}


class BadInput(TestCase):
    def check(self, content, stacks, expected):
        document = load(content)
        self.assertEqual((folded(tree(document)), diagnostics(document)), (stacks, expected))

    def refuse(self, content, cause):
        with self.assertRaisesRegex(Error, "input0: .*" + cause):
            load(content)

    def test_otlp_indices_out_of_range(self):
        data = Otlp()
        bad = [
            99,
            -1,
            data.add(7, {1: packed([99])}),
            data.stack({1: 99}),
            data.stack({3: {1: 99}}),
            data.stack("f", {3: {1: data.add(3, {1: 99})}}),
        ]
        samples = [{1: stack, 4: packed([1])} for stack in bad]
        samples.append({1: data.stack("good"), 2: packed([99]), 3: 99, 4: packed([5])})
        self.check(bytes(data.profile(samples)), {"good": 5}, {"bad-reference": 6, "bad-label": 2})

    def test_otlp_wrong_number_of_values(self):
        data = Otlp()
        stack = data.stack("f")
        data.profile([
            {1: stack, 4: packed([1, 2]), 5: times(1, 2, 3)},
            {1: stack, 4: packed([2]), 5: times(1, 2)},
            {1: stack},
            {1: stack, 4: packed([5])},
        ])
        self.check(bytes(data), {"f": 5}, {"wrong-value-count": 3})

    def test_slice_past_the_end(self):
        samples = [{2: 1, 3: 4}, {1: 1, 2: 2**64 - 1, 3: 1}, {1: 2**64 - 1, 2: 2, 3: 1}]
        profile = {1: {1: 1}, 2: samples, 3: packed([0, 0])}
        content = message({1: {2: {2: profile}}, 2: {2: {3: {}}, 3: {1: 1}, 5: ["", "f"]}})
        self.check(content, {"f": 4}, {"bad-reference": 2})

    def test_pprof_faults(self):
        extra = field(2, message({1: 5, 2: 1})) + field(2, b"\x0a\x05\x01")
        self.check(
            pprof([("a", [1]), ("b", [1, 2]), ("c", [])], extra=extra),
            {"a": 1},
            {"wrong-value-count": 2, "bad-reference": 1, "damaged": 1},
        )
        self.refuse(pprof([("a", [1, 2])]), "wrong number of values")
        self.refuse(pprof([("a", [1])]) * 2, "several profiles joined")
        self.refuse(pprof([("a", [1])])[:-2], "truncated")

    def test_totals_past_64_bits(self):
        self.refuse(pprof([("a", [2**62]), ("b", [-(2**62)])]), "add up to more")

    def test_a_file_still_being_written_gives_its_whole_records(self):
        first, second = otlp("a"), otlp("b;c")
        for whole, rest in (framed(first), framed(second)), (first, second):
            for size in range(1, len(rest)):
                with self.subTest(size):
                    document = load(whole + rest[:size])
                    self.assertEqual(folded(tree(document)), {"a": 1})
                    self.assertEqual(list(diagnostics(document).values()), [1])
        self.refuse(framed(first)[:-3], "record at byte 0 is truncated")

    def test_cut_json(self):
        first, second = LINES.splitlines(keepends=True)
        self.check(first + second[:-100], folded(tree(load(first))), {"truncated": 1})
        for size in range(5000, 5012):
            self.check(first[:size] + b"\n" + second, folded(tree(load(second))),
                       {"damaged-record": 1})
        self.check(b"".join([first, b"exporter stopped\n", second]), folded(tree(load(LINES))),
                   {"damaged-record": 1})

    def test_stray_quote_costs_only_its_line(self):
        self.check(b"{'resourceProfiles': []}\n" + LINES, folded(tree(load(LINES))),
                   {"damaged-record": 1})

    def test_damaged_record_among_good_ones(self):
        content = framed(otlp("a"), gzip.compress(otlp("x"))[:-12], otlp("b"))
        self.check(content, {"a": 1, "b": 1}, {"damaged-record": 1})

    def test_json_of_the_wrong_kind(self):
        self.refuse(b'{"resourceProfiles": [1]}', "“resourceProfiles” has a value of the wrong")
        self.refuse(b'{"resourceProfiles": [{}] "x": 1}', "JSON is not valid")
        self.refuse(b'{"resourceProfiles": []}', "holds no profiles")
        self.refuse('{"resourceProfiles": []}'.encode("utf-16"), "UTF-16")

    def test_deep_nesting(self):
        self.refuse(b'{"resourceProfiles":' + b"[" * 10**6, "limit of 64 levels")
        self.refuse(b'{"resourceProfiles":' + b"[/*]*/" * 10**5, "has a comment")
        value = message({1: "x"})
        for _ in range(5000):
            value = message({5: {1: value}})
        data = Otlp()
        sample = {1: data.stack("f"), 2: packed([data.attribute("deep", value)]), 4: packed([1])}
        self.check(bytes(data.profile([sample])), {"f": 1}, {})

    def test_json_document_of_any_size(self):
        first = LINES.splitlines()[0]
        path = self.write("long.json", first[:-1] + b',"unknown":[')
        with path.open("ab") as file:
            for _ in range(257):
                file.write(b'"%s",' % (b"x" * 2**20))
            file.write(b"0]}")
        self.assertEqual(cli("folded", path).stdout, cli("folded", self.write("a", first)).stdout)

    def test_small_file_of_very_many_frames(self):
        data = Otlp()
        location = data.add(2, {3: [data.line("f")] * 3000})
        sample = {1: data.add(7, {1: packed([location] * 3000)}), 4: packed([1])}
        self.refuse(bytes(data.profile([sample])), "past the limit")

    def test_other_signals_are_named(self):
        for signal, (key, item) in SIGNALS.items():
            content = message({1: {1: {1: {1: "service.name", 2: {1: "shop"}}}, 2: {2: item}}})
            for form in content, framed(content), b'{"%s": []}' % key.encode():
                with self.subTest(signal):
                    self.refuse(form, "holds OpenTelemetry " + signal)
            self.check(framed(content, otlp("a")), {"a": 1}, {"other-signal": 1})

    def test_a_failed_file_leaves_nothing_behind(self):
        data = Otlp()
        data.profile([{1: data.stack("lost"), 4: packed([1])}], "wall")
        data.profile([{1: data.stack("lost"), 4: packed([1])}])
        failing = framed(bytes(data), b'{"resourceProfiles":' + b"[" * 100)
        for contents in (otlp("a"), failing), (failing, otlp("a")):
            document = load(*contents)
            self.assertEqual(folded(tree(document)), {"a": 1})
            self.assertEqual(document.get_profiles().get_n_items(), 1)
            self.assertEqual(diagnostics(document), {"unreadable-file": 1})

    def test_huge_record_length(self):
        self.check(framed(otlp("a")) + struct.pack(">I", 2**32 - 1), {"a": 1}, {"truncated": 1})

    def test_names_cannot_forge_lines(self):
        self.check(pprof([("a 9\nb\x1b", [1])]), {"a 9 b ": 1}, {})
