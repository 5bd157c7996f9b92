# A small window that a file can be dragged from, as from a file manager. It prints a line once it is shown.
package require tkdnd

wm geometry . 200x200+1350+350
pack [label .file -text [file tail [lindex $argv 0]]] -fill both -expand true
tkdnd::drag_source register .file DND_Files
bind .file <<DragInitCmd>> {list copy DND_Files $argv}
tkwait visibility .file
puts shown
flush stdout
