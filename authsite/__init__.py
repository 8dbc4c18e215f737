"""Wiring: settings, URLs, the command line and the web server."""
