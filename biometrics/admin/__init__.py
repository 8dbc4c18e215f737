"""The admin pages, one module a page."""
