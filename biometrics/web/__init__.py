"""The site's pages. Views parse, call one flow and render."""
