# SPDX-License-Identifier: MIT
"""What scripts rely on: the same keys in every locale, and calls that can be cancelled."""

import json
import os
import subprocess
import sys
from pathlib import Path

from analysed import CASES, JAX_TRAIN, Tracery
from harness import BUILD_ROOT, TestCase, cli

FAST, SLOW = CASES / "gpu-runs-behind.xplane.pb", CASES / "gpu-runs-behind-slower.xplane.pb"
SCRIPT = """
import json, locale, sys
locale.setlocale(locale.LC_ALL, "")
from analysed import Answers, Path, Tracery, cells

fast, slow = (Answers.of(Path(path)) for path in sys.argv[1:])
matches = [len(fast.document.find_events(Tracery.Filter(**where), None))
           for where in [{"scope": "(no scope)"}, {"category": "(no category)"}]]
print(json.dumps({
    "title": fast.analysis.list_steps(None).get_column_title(4),
    "matches": matches,
    "groups": [fast.top(by, "name") for by in ("scope", "line", "category")],
    "changes": [cells(a.compare(b, "scope").get_table(), "name", "verdict")
                for a, b in [(fast, slow), (slow, fast)]],
    "origin": fast.steps("origin")[0],
}))
"""


class German(TestCase):
    def setUp(self):
        super().setUp()
        # The smallest locale that is German: the real one takes seconds to compile.
        source = self.write("source", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\n'
                                      'grouping 3\nEND LC_NUMERIC\n')
        subprocess.run(["localedef", "-c", "-i", source, self.dir / "de_DE"], capture_output=True)
        self.preload = str(BUILD_ROOT / "tests/translations/liblocale-dir.so")
        self.env = {
            "LC_ALL": "",
            "LANG": "de_DE",
            "LC_CTYPE": "C.UTF-8",
            "LOCPATH": f"{self.dir}:/usr/lib/locale",
            "TRACERY_LOCALE_DIR": str(BUILD_ROOT / "po"),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        }

    def test_through_the_typelib(self):
        env = os.environ | self.env
        env["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {self.preload}"
        done = subprocess.run([sys.executable, "-c", SCRIPT, FAST, SLOW], env=env, check=True,
                              cwd=Path(__file__).parent, stdout=subprocess.PIPE)
        self.assertEqual(json.loads(done.stdout), {
            "title": "Dauer",
            "matches": [6, 6],
            "groups": [["(no scope)"], ["(no source)"], ["(no category)"]],
            "changes": [[["(no scope)", "slower"]], [["(no scope)", "faster"]]],
            "origin": "annotated",
        })

    def test_json_and_csv(self):
        env = self.env | {"LD_PRELOAD": self.preload}
        self.assertIn("Dauer", cli("steps", FAST, env=env).stdout)
        for *command, key in [["top", "--by", "scope", FAST, "(no scope)"],
                              ["top", "--by", "line", FAST, "(no source)"],
                              ["top", "--by", "category", FAST, "(no category)"],
                              ["diff", "--by", "scope", FAST, SLOW, "slower"],
                              ["diff", SLOW, FAST, "faster"]]:
            for form in ("--json", "--csv"):
                output = cli(*command, form, env=env).stdout
                self.assertIn(key, output)
                self.assertEqual(output, cli(*command, form).stdout)


class Cancelled(TestCase):
    def test_a_cancelled_call_fails_and_spoils_nothing(self):
        from gi.repository import Gio, GLib

        cancelled = Gio.Cancellable()
        cancelled.cancel()
        document = Tracery.Document.new_for_path(str(JAX_TRAIN))
        for call in [
            lambda: Tracery.Analysis.new(document, cancelled),
            lambda: document.query("SELECT * FROM steps", cancelled),
            lambda: document.compute_totals(Tracery.Grouping.SCOPE, None, cancelled),
            lambda: document.find_events(Tracery.Filter(only_ops=True), cancelled),
            lambda: document.measure_source_share(cancelled),
            lambda: Tracery.Comparison.new(document, None, document, None, 0, cancelled),
        ]:
            with self.assertRaises(GLib.Error) as raised:
                call()
            self.assertTrue(raised.exception.matches(Gio.io_error_quark(),
                                                     Gio.IOErrorEnum.CANCELLED))
        self.assertEqual(len(Tracery.Analysis.new(document, None).list_steps(None)), 10)
