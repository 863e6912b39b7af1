# SPDX-License-Identifier: MIT
"""The document model as a Python script sees it."""

import gc

from harness import TestCase, import_tracery
from xspace import Space, Unsigned

Tracery = import_tracery()

from gi.repository import Gio, GLib  # noqa: E402


def build():
    space = Space("trainer")
    plane = space.plane("/host:CPU", cores=8)
    line = plane.line("main")
    line.event(plane.metadata("dense/MatMul:MatMul", "MatMul"), 10, 100, id=Unsigned(2**64 - 1))
    line.event("async", 15, 50, _a=1).event("child", 20, 5).event("overlaps", 100, 50)
    return space


class Typelib(TestCase):
    def setUp(self):
        super().setUp()
        self.document = Tracery.Document.new_for_path(str(self.write("a.xplane.pb", build())))
        (self.device,) = self.document.get_devices()
        (self.track,) = self.device.get_tracks()

    def test_model(self):
        event = self.track[0]
        self.assertEqual(self.document.get_n_events(), 4)
        self.assertEqual((self.device.get_name(), self.track.get_name()), ("/host:CPU", "main"))
        self.assertEqual(self.device.dup_args().unpack(), {"cores": 8})
        self.assertEqual([e.get_start() for e in self.track], [10, 15, 20, 100])
        self.assertEqual(event.get_long_name(), "dense/MatMul:MatMul")
        self.assertEqual(event.get_args().unpack(), {"id": 2**64 - 1})

    def test_properties(self):
        props = self.track[0].props
        self.assertEqual((props.name, props.start, props.duration), ("MatMul", 10, 100))
        self.assertEqual((self.document.props.n_events, self.device.props.host), (4, "trainer"))

    def test_ids(self):
        self.assertEqual(self.document.get_event(self.track[2].get_id()).get_name(), "child")
        self.assertIsNone(self.document.get_event(2**64 - 1))

    def test_parents(self):
        parents = [event.dup_parent() for event in self.track]
        self.assertEqual([p and p.get_name() for p in parents], [None, None, "MatMul", None])

    def test_event_outlives_its_document(self):
        event = self.track[1]
        del self.document, self.device, self.track
        gc.collect()
        self.assertEqual(event.get_args().unpack(), {"_a": 1})
        self.assertEqual(event.dup_track().dup_device().get_host(), "trainer")

    def test_error(self):
        with self.assertRaises(GLib.Error) as caught:
            Tracery.Document.new_for_path(str(self.dir / "gone"))
        self.assertTrue(caught.exception.matches(Gio.io_error_quark(), Gio.IOErrorEnum.NOT_FOUND))

    def test_async_from_bytes(self):
        loader, results = Tracery.Loader(), []
        loader.add_bytes("memory", GLib.Bytes.new(bytes(build())))
        loader.load_async(None, lambda _, result: results.append(result))
        while not results:
            GLib.MainContext.default().iteration(True)
        self.assertEqual(loader.load_finish(results[0]).get_n_events(), 4)

    def test_empty_objects(self):
        self.assertEqual(Tracery.Event().get_args().unpack(), {})
        self.assertEqual(len(Tracery.Document().get_devices()), 0)
        self.assertEqual(len(Tracery.Device().get_tracks()), 0)
        self.assertEqual(list(Tracery.Track()), [])
