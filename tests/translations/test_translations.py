# SPDX-License-Identifier: MIT
"""The template, the catalogues, and output for programs in other locales."""

import os
import re
import subprocess

from harness import BUILD_ROOT, DATA, SOURCE_ROOT, TestCase, child_environment, cli, find_paths

PO = SOURCE_ROOT / "po"
LOCALES = {"de": "de_DE", "zh_CN": "zh_CN"}
CAPTURE = DATA / "timeline/jax-two-hosts"
DUMP = DATA / "frames/tiny/tfdbg"
MARKED = re.compile(r'(?<![\w.])(N?C?_|\w*gettext\d?)\s*\(\s*(GETTEXT_PACKAGE,\s*)?"|translatable=')


class Tools(TestCase):
    def run_tool(self, *command):
        done = subprocess.run(command, env=child_environment(), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[-3000:])
        return done


class Catalogues(Tools):
    def test_potfiles_is_complete(self):
        marked = {str(path.relative_to(SOURCE_ROOT)) for path in find_paths(SOURCE_ROOT, "src/**/*")
                  if path.suffix in (".c", ".h", ".ui") and MARKED.search(path.read_text())}
        marked |= {f"data/{path.name}" for path in find_paths(SOURCE_ROOT, "data/*.in")}
        listed = set((PO / "POTFILES").read_text().split())
        self.assertGreater(len(marked), 20)
        self.assertEqual(marked - listed, set(), "run po/update")

    def test_template_is_current(self):
        self.run_tool(PO / "update", self.dir / "now.pot")
        for pair in [(self.dir / "now.pot", PO / "tracery.pot"),
                     (PO / "tracery.pot", self.dir / "now.pot")]:
            compared = self.run_tool("msgcmp", "--use-untranslated", "--use-fuzzy", "-N", *pair)
            self.assertEqual(compared.stderr, "", "run po/update")

    def test_catalogues_are_complete_and_marked(self):
        self.assertEqual((PO / "LINGUAS").read_text().split(), list(LOCALES))
        for language in LOCALES:
            catalogue = PO / f"{language}.po"
            self.run_tool("msgfmt", "--check", "--output-file", self.dir / "out.mo", catalogue)
            self.run_tool("msgcmp", catalogue, PO / "tracery.pot")
            self.assertIn("Model-translated", catalogue.read_text()[:500])


class Locales(Tools):
    def environment(self, locale):
        name = f"{locale}.UTF-8"
        self.run_tool("localedef", "-i", locale, "-f", "UTF-8", self.dir / name)
        return {
            "LC_ALL": name,
            "LOCPATH": str(self.dir),
            "LD_PRELOAD": str(BUILD_ROOT / "tests/translations/liblocale-dir.so"),
            "TRACERY_LOCALE_DIR": str(BUILD_ROOT / "po"),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        }

    def test_only_output_for_people_changes(self):
        cut = self.write("cut.pb", (DATA / "frames/tiny/v1-model.debug").read_bytes()[:-5])
        tables = [
            ["info", CAPTURE, cut], ["events", "--args", "--stack", "--derived", CAPTURE],
            ["stacks", DUMP], ["steps", CAPTURE], ["diff", CAPTURE, CAPTURE],
            ["query", "SELECT name, avg(duration_ps) / 7 FROM events GROUP BY 1", CAPTURE],
            *(["top", "--by", by, CAPTURE] for by in ("name", "scope", "line", "category")),
        ]
        commands = [[name, form, *rest] for name, *rest in tables for form in ("--json", "--csv")]
        commands += [["folded", CAPTURE], ["folded", DUMP]]
        commands += [["export", "--to", to, "--output", "-", CAPTURE]
                     for to in ("chrome-json", "pprof")]
        expected = [cli(*command, binary=True).stdout for command in commands]

        for locale in LOCALES.values():
            env = self.environment(locale)
            self.assertNotEqual(cli("top", CAPTURE, env=env).stdout.splitlines()[0],
                                cli("top", CAPTURE).stdout.splitlines()[0])
            for command, output in zip(commands, expected):
                with self.subTest(locale=locale, command=command):
                    self.assertTrue(cli(*command, env=env, binary=True).stdout == output)
