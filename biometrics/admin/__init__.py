"""The admin pages, one module a page."""

from biometrics.admin import attempts

__all__ = ["attempts"]
