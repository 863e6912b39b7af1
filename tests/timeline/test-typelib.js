// SPDX-License-Identifier: MIT
// The document model as a GJS script sees it. The figures were read with Google's protobuf runtime.

import GLib from 'gi://GLib';
import Gio from 'gi://Gio';
import Tracery from 'gi://Tracery?version=1';

const path = `${GLib.getenv('TRACERY_SOURCE_ROOT')}/tests/data/timeline/jax-two-hosts/host-0.xplane.pb.zst`;
const items = list => Array.from({length: list.get_n_items()}, (_, i) => list.get_item(i));
let count = 0;

function check(name, found, wanted) {
    const same = JSON.stringify(found) === JSON.stringify(wanted);

    print(`${same ? 'ok' : 'not ok'} ${++count} ${name}`);
    if (!same)
        printerr(`${name}: ${JSON.stringify(found)}`);
}

const document = Tracery.Document.new_for_path(path);
const [track] = items(document.get_devices().get_item(0).get_tracks());
const event = track.get_item(0);

check('counts', [document.n_events, track.name, track.get_n_items()], [976, 'python', 96]);
check('event', [event.name, event.start, event.duration], ['step', 42476000, 79732503000]);
check('arguments', event.get_args().recursiveUnpack(), {_r: 1, step_num: 0});
check('id', document.get_event(event.get_id()).get_name(), 'step');
check('empty event', new Tracery.Event().get_duration(), 0);

let failure = null;
try {
    Tracery.Document.new_for_path(`${path}.gone`);
} catch (error) {
    failure = error;
}
check('error', failure?.matches(Gio.IOErrorEnum, Gio.IOErrorEnum.NOT_FOUND), true);

const loop = new GLib.MainLoop(null, false);
const loader = new Tracery.Loader();
loader.add_file(Gio.File.new_for_path(path));
loader.load_async(null, (_, result) => {
    loop.quit();
    check('async', loader.load_finish(result).get_n_events(), 976);
});
loop.run();
print(`1..${count}`);
