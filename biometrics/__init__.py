"""Users, templates, enrollment, verification, lock-out and the attempt log."""
