# SPDX-License-Identifier: MIT
"""Where --output writes, and what it leaves behind."""

import os
import resource
import signal
import stat
import subprocess
import tempfile

from harness import CLI, TestCase, child_environment, cli, find_paths
from xspace import Ref, Space

TABLE = "id,host,device,track,name,start_ps,duration_ps\n0,h,/host:CPU,main,work,0,5\n"


class Output(TestCase):
    def setUp(self):
        super().setUp()
        space = Space(hostname="h")
        space.plane("/host:CPU").line("main").event("work", 0, 5)
        self.input = self.write("h.xplane.pb", space)
        self.out = self.dir / "out"
        self.out.mkdir()

    def save(self, path, **options):
        return cli("events", "--csv", "-o", path, self.input, **options)

    def link(self, name, target):
        (self.out / name).symlink_to(target)
        return self.out / name

    def list_output(self):
        return [path.name for path in find_paths(self.out)]

    def test_links_stay_and_are_written_through(self):
        self.write("out/old.csv", "old")
        self.link("middle", "old.csv")
        for target, file in [("middle", "old.csv"), ("new.csv", "new.csv")]:
            link = self.link("to-" + target, target)
            self.save(link)
            self.assertEqual(os.readlink(link), target)
            self.assertEqual((self.out / file).read_text(), TABLE)

    def test_the_mode_stays(self):
        for mode in (0o600, 0o664, 0o750):
            path = self.write(f"out/{mode}.csv", "old")
            path.chmod(mode)
            for output in (path, self.link(f"to-{mode}", path)):
                self.save(output)
                self.assertEqual(stat.S_IMODE(path.stat().st_mode), mode)

    def test_a_link_to_a_named_pipe(self):
        os.mkfifo(self.out / "pipe")
        with open(os.open(self.out / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
            self.save(self.link("link", "pipe"))
            self.assertEqual(pipe.read(), TABLE)

    def test_a_link_to_standard_output(self):
        link = self.link("stdout", "/proc/self/fd/1")
        self.assertEqual(self.save(link).stdout, TABLE)
        with tempfile.TemporaryFile("w+", dir=self.dir) as nameless:
            self.save(link, stdout=nameless)
            self.assertEqual(nameless.read(), TABLE)
        with open(self.out / "named", "w") as named:
            self.save(link, stdout=named)
        self.assertEqual((self.out / "named").read_text(), TABLE)
        self.assertTrue(link.is_symlink())

    def test_a_failed_write_leaves_things_as_they_were(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        old = self.write("out/old", "precious")
        os.link(old, self.out / "twin")
        for output in (old, self.out / "new", self.link("to-old", old), self.link("to-new", "new")):
            self.assertIn(output.name, self.save(output, status=1, preexec_fn=limit_size).stderr)
        self.assertEqual(old.read_text(), "precious")
        self.assertEqual(self.list_output(), ["old", "to-new", "to-old", "twin"])
        with open(old, "a") as stdout:
            failed = self.save("-", status=1, preexec_fn=limit_size, stdout=stdout)
        self.assertIn("too large", failed.stderr)

    def test_an_input_is_never_replaced(self):
        content = self.input.read_bytes()
        for output in (self.input, self.link("link", self.input)):
            cli("export", "--to", "pprof", "--output", output, self.input, status=1)
        self.assertEqual(self.input.read_bytes(), content)

    def test_a_signal_leaves_things_as_they_were(self):
        # The output would be 2 GB, so the signal comes long before its end.
        space = Space()
        line = space.plane("/host:CPU").line("main")
        for i in range(20000):
            line.event("work", i, 1, text=Ref("x" * 100000))
        path, old = self.write("big.xplane.pb", space), self.write("out/old", "precious")

        for command in (["export", "--to", "chrome-json"], ["events", "--json", "--args"]):
            for number, output in [(signal.SIGINT, old), (signal.SIGTERM, self.out / "new")]:
                with subprocess.Popen(
                    [CLI, *command, "-o", output, path], env=child_environment(),
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                ) as process:
                    while self.list_output() == ["old"] and process.poll() is None:
                        os.sched_yield()
                    process.send_signal(number)
                self.assertEqual(process.returncode, -number)
                self.assertEqual(self.list_output(), ["old"])
                self.assertEqual(old.read_text(), "precious")
