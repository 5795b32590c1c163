"""Starting the web server, and its routes, guards and housekeeping."""
