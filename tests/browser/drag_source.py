#!/usr/bin/python3
"""A small window to drag from, as from a file manager or an editor. It prints a line once shown.

    drag_source.py file|text PATH

It needs the system's own Python, which has GTK.
"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

kind, path = sys.argv[1], Path(sys.argv[2])


def hand_over(_widget, _context, selection, *_):
    if kind == "file":
        selection.set_uris([path.as_uri()])
    else:
        selection.set_text(path.read_text(), -1)


window = Gtk.Window(default_width=200, default_height=200)
window.move(1350, 350)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
if kind == "file":
    window.drag_source_add_uri_targets()
else:
    window.drag_source_add_text_targets()
window.connect("drag-data-get", hand_over)
window.connect("map-event", lambda *_: print("shown", flush=True))
window.show_all()
Gtk.main()
