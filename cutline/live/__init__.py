"""The draggable view: its data, and its JavaScript in `static/`."""
