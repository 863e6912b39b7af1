# SPDX-License-Identifier: MIT
"""The JSON cursor takes and refuses what Python's parser does, and reads the same values."""

import base64
import decimal
import json
import random
import re
import subprocess

from harness import BUILD_ROOT, TestCase, child_environment

PROGRAMS = [BUILD_ROOT / "tests/chrome" / name for name in ("json-dump", "json-dump-portable")]
CHARACTERS = 'abc xyz"\\/{}[],:\n\t\x01é→😀'
MAX_WHOLE = 4 * 10**18
STRING = r'"(?:[^"\\]|\\.)*"'
ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|["\\/bfnrt])|\\', re.S)
ODD_WORD = re.compile(STRING + r"|(?<![\w.+/-])(-?(?i:infinity|inf|nan|n/a))(?![\w.+/-])", re.S)
MARK = "\ue000"


class Number(str):
    pass


class Members(list):
    pass


def make_number(rng):
    def digits(most):
        return "".join(rng.choices("00123456789999", k=rng.randint(1, most)))

    text = rng.choice(["", "", "-"]) + str(int(digits(rng.choice([3, 16, 22]))))
    if rng.random() < 0.6:
        text += "." + digits(rng.choice([3, 7, 18]))
    if rng.random() < 0.2:
        text += rng.choice("eE") + rng.choice(["", "+", "-"]) + digits(2)
    return text


def make_string(rng):
    text = "".join(rng.choices(CHARACTERS + "q" * rng.choice([0, 200]), k=rng.randint(0, 40)))
    return json.dumps(text, ensure_ascii=rng.random() < 0.5)


def make_value(rng, depth):
    def space():
        return "".join(rng.choices(" \t\r\n", k=rng.choice([0, 0, 1, 5])))

    kind = rng.choice("ao" if depth == 0 else "snnwao" if depth < 4 else "snw")
    if kind in "ao":
        items = [space() + (make_string(rng) + space() + ":" + space() if kind == "o" else "")
                 + make_value(rng, depth + 1) + space() for _ in range(rng.randint(0, 4))]
        return ("[%s]" if kind == "a" else "{%s}") % (",".join(items) or space())
    if kind == "w":
        return rng.choice(["true", "false", "null", "inf", "-inf", "NaN", "N/A", "-Infinity"])
    return make_string(rng) if kind == "s" else make_number(rng)


def mutate(rng, text):
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(["", *'"\\{}[],:0-.eu \0x']) + text[at + rng.randint(0, 1):]


def mend(text):
    """Makes standard JSON of what the cursor tolerates."""
    text = ODD_WORD.sub(lambda found: f'"{MARK}{found[1]}"' if found[1] else found[0], text)
    return ESCAPE.sub(lambda found: found[0] if found[1] else "\\\\", text)


def list_tokens(value):
    if isinstance(value, Members):
        if any(key.startswith(MARK) for key, _ in value):
            raise ValueError("a word is no key")
        return ["{", *(t for pair in value for item in pair for t in list_tokens(item)), "}"]
    if isinstance(value, list):
        return ["[", *(token for item in value for token in list_tokens(item)), "]"]
    if isinstance(value, Number):
        with decimal.localcontext(decimal.Context(prec=200, traps=[])):
            limited = max(-MAX_WHOLE, min(decimal.Decimal(value), MAX_WHOLE))
            millionths = (decimal.Decimal(limited) * 10**6).to_integral_value(decimal.ROUND_HALF_UP)
        is_integer = value.lstrip("-").isdigit() and -2**63 <= int(value) < 2**64
        bits = int(value) % 2**64 if is_integer else ""
        return ["n%d:%d:%.17g:%s" % (*divmod(int(millionths), 10**6), float(value), bits)]
    if not isinstance(value, str):
        return ["w" + json.dumps(value)]
    if value.startswith(MARK):
        return ["w" + value[1:]]
    return ["s" + re.sub("[\ud800-\udfff]", "\ufffd", value).encode().hex()]


def parse(text):
    """The tokens, or None for a text that is no JSON."""
    try:
        return list_tokens(json.loads(mend(text), strict=False, parse_int=Number,
                                      parse_float=Number, object_pairs_hook=Members))
    except ValueError:
        return None


class Cursor(TestCase):
    def dump(self, documents):
        lines = b"".join(base64.b64encode(document) + b"\n" for document in documents)
        fast, portable = (subprocess.check_output([program], input=lines, env=child_environment())
                          for program in PROGRAMS)
        self.assertEqual(fast, portable)
        results = [line.split() for line in fast.decode().splitlines()]
        self.assertEqual(len(results), len(documents))
        return results

    def test_whole_and_changed_documents(self):
        rng = random.Random(1)
        whole = [make_value(rng, 0) for _ in range(600)]
        texts = whole + [mutate(rng, text) for text in whole for _ in range(5)]
        n_refused = 0
        for text, (state, *tokens) in zip(texts, self.dump([text.encode() for text in texts])):
            self.assertEqual(tokens if state == "good" else None, parse(text), text)
            n_refused += state != "good"
        self.assertTrue(len(whole) < n_refused < 4 * len(whole), n_refused)

    def test_numbers(self):
        rng = random.Random(2)
        texts = [make_number(rng) for _ in range(3000)]
        texts += ["0.9999995", "-0.0000005", "-0.0000004", "0e999999999", "1e-999999999", "1e400",
                  "18446744073709551615", "18446744073709551616", "-9223372036854775808",
                  "-9223372036854775809", "3999999999999999999.9999999"]
        for text, found in zip(texts, self.dump([f"{text} ".encode() for text in texts])):
            self.assertEqual(found, ["good", *parse(text)], text)

    def test_every_beginning_of_a_document_is_cut(self):
        rng = random.Random(3)
        whole = [make_value(rng, 0).encode() for _ in range(40)]
        beginnings = [text[:size] for text in whole for size in range(len(text))]
        self.assertEqual({found[0] for found in self.dump(beginnings)}, {"cut"})

    def test_bytes_that_are_no_text(self):
        self.assertEqual(self.dump([b'"\xa2\xdc\xff\0 \xa2\xdc\xff\0 \xa2\xdc\xff\0 \xa2\xdc"']),
                         [["good", "s" + "a2dcff0020" * 3 + "a2dc"]])

    def test_depth(self):
        states = [found[0] for found in self.dump([b"[" * n + b"]" * n for n in (64, 65, 10**6)])]
        self.assertEqual(states, ["good", "deep", "deep"])
