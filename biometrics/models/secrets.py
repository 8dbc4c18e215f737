from django.db import models


class SecretRecord(models.Model):
    """Which secret this database was set up with, so that a lost one is never quietly replaced."""

    name = models.CharField(max_length=32, primary_key=True)
    fingerprint = models.CharField(max_length=16)

    def __str__(self) -> str:
        return self.name
