#!/usr/bin/env -S gjs -m
// SPDX-License-Identifier: MIT
// Prints the five names with the most self time: top.js PATH

import Tracery from 'gi://Tracery?version=1';
import {exit, programArgs} from 'system';

try {
    const document = Tracery.Document.new_for_path(programArgs[0]);
    const totals = document.compute_totals(Tracery.Grouping.NAME, null, null)
        .arrange(null, 'self_ps', true, null);

    // GJS cannot iterate over a list model.
    for (let i = 0; i < Math.min(totals.get_n_items(), 5); i++) {
        const row = totals.get_item(i);

        print([row.get_string('name'), row.get_integer('count'), row.format('self_ps')].join('\t'));
    }
} catch (error) {
    printerr(error.message);
    exit(1);
}
