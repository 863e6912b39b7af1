# SPDX-License-Identifier: MIT
"""Containers, folders and runs."""

import gzip
import json
import os
import resource
import subprocess

from fixtures import UNIX_NS, FormatCase, obey_permissions, small_space
from harness import DATA, SANITIZED, cli, cli_json
from wire import field, message

SECOND_NS = 10**9


def zstd(data):
    return subprocess.check_output(["zstd", "-c"], input=data)


def zstd_with_window(data, exponent):
    """One raw block, in a frame that declares a window of 2**exponent bytes."""
    header = b"\x28\xb5\x2f\xfd\0" + bytes([exponent - 10 << 3])
    return header + (len(data) << 3 | 1).to_bytes(3, "little") + data


def padded(space, size):
    """With a field that readers skip."""
    return bytes(space) + field(15, bytes(size))


def names_of(info):
    return [item["name"] for item in info["diagnostics"]]


class Containers(FormatCase):
    def test_content_decides_and_not_the_name(self):
        data = bytes(small_space("h"))
        wanted = cli_json("events", "--args", self.write("h.xplane.pb", data))
        for name, content in {
            "plain.trace": data,
            "plain.gz": data,
            "a b/ü %s #?.xplane": data,
            os.fsdecode(b"latin-\xe9.pb"): data,
            "gzip.pb": gzip.compress(data),
            "zstd": zstd(data),
            "both": gzip.compress(zstd(data)),
            "members": gzip.compress(data[:30]) + gzip.compress(data[30:]),
            "frames": zstd(data[:30]) + zstd(data[30:]),
        }.items():
            with self.subTest(ascii(name)):
                self.assertEqual(cli_json("events", "--args", self.write(name, content)), wanted)

    def test_standard_input(self):
        done = cli("info", "--json", "-", input=gzip.compress(bytes(small_space())), binary=True)
        self.assertEqual(json.loads(done.stdout)["n_events"], 3)

    def test_nothing_is_left_in_the_cache(self):
        path = self.write("a.gz", gzip.compress(padded(small_space(), 3 * 2**20)))
        cli("info", path, env={"XDG_CACHE_HOME": str(self.dir / "cache")})
        self.assertEqual(self.list_written(), [path.name])

    def test_long_zstd_window(self):
        for exponent in 28, 31:
            data = zstd_with_window(bytes(small_space()), exponent)
            self.assertEqual(self.info(data)["n_events"], 3)

    def test_zstd_window_that_cannot_be_had_is_named(self):
        data = bytes(small_space())
        second_frame = zstd(data[:30]) + zstd_with_window(data[30:], 33)
        self.assert_refused(self.write("a", zstd_with_window(data, 32)), "window of 4.0")
        self.assert_refused(self.write("b", second_frame), "window of 8.0")
        if not SANITIZED:
            self.assert_refused(
                self.write("c", zstd_with_window(data, 30)),
                "window of 1.0",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28)),
            )


class FolderCase(FormatCase):
    def capture(self, folder, host, start_s=None, stop_s=None, suffix=""):
        times = () if start_s is None else [UNIX_NS + s * SECOND_NS for s in (start_s, stop_s)]
        data = bytes(small_space(host, *times, n_events=1))
        path = f"{folder}/{host}.xplane.pb{suffix}"
        return self.write(path, gzip.compress(data) if suffix else data)

    def date(self, path, time_s):
        os.utime(path, ns=(UNIX_NS + time_s * SECOND_NS,) * 2)

    def starts(self, *paths):
        return {row["host"]: row["start_ps"] for row in cli_json("events", *paths)}


class Runs(FolderCase):
    def test_any_depth_among_neighbours(self):
        self.capture("a/b/plugins/profile/run", "host")
        self.write("a/b/plugins/profile/run/host.trace.json.gz", gzip.compress(b"{}"))
        self.write("a/events.out.tfevents.1", b"\x18\0\0")
        self.write("a/notes.txt", "text")
        (self.dir / "a/b/loop").symlink_to(self.dir)
        os.mkfifo(self.dir / "a/pipe")
        self.assertEqual(self.starts(self.dir), {"host": 0})
        self.assertEqual(cli("info", self.dir).stderr, "")

    def test_hosts_in_neighbouring_folders_line_up(self):
        self.capture("12_00_05", "late", 1, 5)
        self.capture("12_00_06", "early", 0, 6)
        self.assertEqual(self.starts(self.dir), {"early": 0, "late": 10**12})

    def test_recorded_hosts_line_up(self):
        folder = DATA / "timeline/jax-two-hosts"
        alone, together = (
            next(row for row in cli_json("events", path) if row["host"] == "host-0")
            for path in (folder / "host-0.xplane.pb.zst", folder)
        )
        self.assertAlmostEqual((together["start_ps"] - alone["start_ps"]) / 1e9, 7.58, places=2)

    def test_newest_run_is_taken_and_named(self):
        self.capture("second", "new", 10, 11)
        self.capture("third-by-name", "old", 0, 1)
        self.assertEqual(self.starts(self.dir), {"new": 0})
        self.assertRegex(cli("info", self.dir).stderr, "2 runs.*second")

    def test_two_runs_in_one_folder(self):
        self.capture("logs", "new", 10, 11)
        self.capture("logs", "old", 0, 1)
        self.assertEqual(self.starts(self.dir), {"new": 0})
        self.assertRegex(cli("info", self.dir).stderr, "2 runs.*: logs/new.xplane.pb")

    def test_without_times_a_folder_is_a_run(self):
        os.utime(self.capture("z", "old"), (1, 1))
        self.capture("a", "one")
        self.capture("a", "two")
        self.assertEqual(self.starts(self.dir), {"one": 0, "two": 0})

    def test_without_times_runs_copied_together_go_by_name(self):
        for folder, late_ns in ("2020_02", 0), ("2020_01", 5 * 10**6):
            os.utime(self.capture(folder, folder), ns=(UNIX_NS + late_ns,) * 2)
        self.assertEqual(self.starts(self.dir), {"2020_02": 0})

    def test_named_files_open_together_and_once(self):
        first, second = self.capture("a", "first", 0, 1), self.capture("b", "second", 10, 11)
        self.assertEqual(self.starts(second, first), {"first": 0, "second": 10**13})
        self.assertEqual(cli_json("info", first, first, first.parent)[0]["n_events"], 1)

    def test_bad_host_does_not_block_the_others(self):
        self.capture("run", "good", 0, 5)
        self.capture("run", "other", 0, 5)
        self.write("run/empty.xplane.pb", b"")
        self.write("run/noise.xplane.pb", b"\xff" * 99)
        self.write("run/stub.xplane.pb", bytes(small_space("stub"))[:20])
        self.assertEqual(self.starts(self.dir), {"good": 0, "other": 0})
        self.assertRegex(cli("info", self.dir).stderr, r"(?s)empty\..*noise\..*stub\.")

    def test_order_of_the_paths_changes_nothing(self):
        paths = self.capture("a", "h10", 0, 5), self.capture("a", "h9", 1, 5)
        events = cli_json("events", *paths)
        self.assertEqual([(row["id"], row["host"]) for row in events], [(0, "h9"), (1, "h10")])
        self.assertEqual(cli_json("events", *reversed(paths)), events)

    def test_each_run_takes_the_nearest_stack_frames(self):
        for name in "old", "new", "newer-by-name":
            frames = {1: f"/{name}.py", 2: {1: "op@", 2: {1: {2: 4}}}}
            self.write(f"{name}/debug/saved_model_debug_info.pb", message(frames))
        self.capture("old/profile", "h", 0, 1)
        capture = self.capture("new/profile", "h", 10, 11)
        frames = self.dir / "new/debug/saved_model_debug_info.pb"
        self.assertEqual(cli_json("info", self.dir)[0]["files"], [str(capture), str(frames)])


class Unfinished(FolderCase):
    def cut(self, name, time_s):
        path = self.write(name, bytes(small_space(n_events=100))[:500])
        self.date(path, time_s)

    def hosts(self):
        return {row["host"] for row in cli_json("events", self.dir)}

    def test_cut_file_written_long_after_a_capture_is_another_run(self):
        old = self.capture(".", "old", 0, 10)
        self.cut("new.xplane.pb", 3600)
        for time_s in 11, 3600:
            self.date(old, time_s)
            self.assertEqual(self.hosts(), {"new"})
            self.assertIn("2 runs", cli("info", self.dir).stderr)

    def test_cut_file_written_as_a_recording_stops_is_its_host(self):
        self.capture(".", "older", -5000, -4000)
        self.capture(".", "whole", 0, 10)
        self.cut("cut.xplane.pb", 30)
        self.cut("cut-earlier.xplane.pb", -3990)
        self.assertEqual(self.hosts(), {"whole", "cut"})

    def test_cut_file_copied_along_with_several_hosts_is_another(self):
        for host in "a", "b":
            self.date(self.capture(".", host, 0, 10), 90000)
        self.cut("c.xplane.pb", 90001)
        self.assertEqual(self.hosts(), {"a", "b", "c"})
        self.cut("c.xplane.pb", 99999)
        self.assertEqual(self.hosts(), {"c"})

    def test_what_is_hidden_is_left_out(self):
        whole = self.capture(".", "h", 0, 10)
        self.cut(".h.xplane.pb.Xy12Ab", 11)
        self.cut(".rsync-partial/h.xplane.pb", 11)
        info = cli_json("info", self.dir)[0]
        self.assertEqual((info["files"], info["diagnostics"]), ([str(whole)], []))

    def test_hidden_folder_is_searched_when_there_is_nothing_else(self):
        self.capture(".logs/run", "h")
        self.assertEqual(self.hosts(), {"h"})


class Unreadable(FolderCase):
    def assert_reported(self, path, n_events):
        info = cli_json("info", self.dir, preexec_fn=obey_permissions)[0]
        self.assertEqual((info["n_events"], names_of(info)), (n_events, ["unreadable-file"]))
        self.assertTrue(info["diagnostics"][0]["message"].startswith(f"{path}: "))
        self.assertTrue(info["incomplete"])

    def test_newer_run(self):
        self.capture("old", "h", 0, 1)
        path = self.capture("new", "h", 10, 11)
        folder = path.parent
        self.addCleanup(folder.chmod, 0o700)
        for target, mode, named in (path, 0, path), (folder, 0o400, path), (folder, 0, folder):
            with self.subTest(target.name, mode=mode):
                target.chmod(mode)
                self.assert_reported(named, 1)

    def test_named_folder_among_good_ones(self):
        good, folder = self.capture("old", "h"), self.capture("new", "other").parent
        self.addCleanup(folder.chmod, 0o700)
        folder.chmod(0)
        info = cli_json("info", good, folder, preexec_fn=obey_permissions)[0]
        self.assertEqual((info["n_events"], names_of(info)), (1, ["unreadable-file"]))
        self.assert_refused(folder, "Permission denied", preexec_fn=obey_permissions)

    def test_dangling_link(self):
        self.capture("run", "a", 0, 5)
        self.capture("run", "b", 0, 5)
        for name in "run/c.xplane.pb", "latest":
            link = self.dir / name
            link.symlink_to("gone")
            self.assert_reported(link, 2)
            link.unlink()

    def test_what_belongs_to_another_run_or_is_no_capture_is_not_missed(self):
        self.capture("old", "a", 0, 1)
        self.capture("new", "a", 10, 11)
        (self.dir / "old/b.xplane.pb").symlink_to("gone")
        (self.dir / "debug.log").symlink_to("gone")
        self.assertEqual(names_of(cli_json("info", self.dir)[0]), ["newest-run"])


class Copies(FolderCase):
    def assert_counted_once(self, original, copy):
        for paths in [self.dir], [original, copy], [copy, original]:
            info = cli_json("info", *paths)[0]
            self.assertEqual((info["n_events"], info["files"]), (1, [str(original)]))
            self.assertEqual(names_of(info), ["duplicate-file"])
            self.assertIn(str(copy), info["diagnostics"][0]["message"])

    def test_compressed_twin(self):
        self.assert_counted_once(*(self.capture("run", "h", 0, 5, end) for end in ("", ".gz")))

    def test_backup(self):
        self.assert_counted_once(*(self.capture(top, "h", 0, 5) for top in ("logs", "logs.bak")))

    def test_links(self):
        original, link = self.capture("run", "h"), self.dir / "run/latest.xplane.pb"
        for make in os.symlink, os.link:
            make(original, link)
            self.assert_counted_once(original, link)
            link.unlink()

    def test_folder_is_found_under_its_own_name(self):
        original = self.capture("runs/5", "h")
        (self.dir / "latest").symlink_to("runs/5")
        self.assertEqual(cli_json("info", self.dir)[0]["files"], [str(original)])

    def test_files_that_differ_only_in_the_middle_all_count(self):
        for name, middle in zip("abcde", (1, 2, 3, 2, 1)):
            data = padded(small_space("h", UNIX_NS), 9000) + field(15, middle)
            self.write(name, padded(data, 9000))
        info = cli_json("info", self.dir)[0]
        self.assertEqual(info["files"], [str(self.dir / name) for name in "abc"])
        self.assertEqual(names_of(info), ["duplicate-file"] * 2)

    def test_info_lists_its_files_for_people(self):
        paths = self.capture("run", "a"), self.capture("run", "b")
        self.assertEqual(cli("info", self.dir).stdout.split()[-3:], ["File", *map(str, paths)])


class CompressedRuns(FolderCase):
    """A run that was not inflated cannot be counted, which the note shows."""

    def record(self, starts_by_folder, written_s=None):
        for number, (folder, start_s) in enumerate(starts_by_folder.items()):
            path = self.capture(folder, f"h{number}", start_s, start_s + 5, ".gz")
            self.date(path, start_s + 6 if written_s is None else written_s + number)

    def assert_opens(self, hosts, note):
        self.assertEqual(set(self.starts(self.dir)), hosts)
        self.assertIn(note, cli("info", self.dir).stderr)

    def test_those_written_days_before_are_spared(self):
        self.record({"b": 0, "a": 10**6, "c": 10**6 + 1})
        self.assert_opens({"h1", "h2"}, "several runs")

    def test_the_rest_of_a_copied_series_is_spared(self):
        self.record({f"r{i}": 100 * i for i in range(12)}, written_s=5000)
        self.assert_opens({"h11"}, "several runs")

    def test_series_out_of_order_is_read_whole(self):
        starts = [900, 0, 100, 200, 300, 400, 500, 700, 600]
        self.record({f"seed{i}": start_s for i, start_s in enumerate(starts)}, written_s=5000)
        self.assert_opens({"h0"}, "9 runs")

    def test_series_of_each_worker_is_its_own(self):
        self.record({f"w{w}/r{i}": 100 * i for w in (0, 1) for i in range(8)}, written_s=5000)
        self.assert_opens({"h7", "h15"}, "several runs")

    def test_dates_that_cannot_be_right_spare_nothing(self):
        for written_s in -10**7, -UNIX_NS // SECOND_NS:
            self.record({"a": 10**6, "b": 0}, written_s)
            self.assert_opens({"h0"}, "2 runs")
