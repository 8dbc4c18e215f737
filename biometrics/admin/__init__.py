"""The admin pages, one module a page."""

from biometrics.admin import attempts, templates

__all__ = ["attempts", "templates"]
