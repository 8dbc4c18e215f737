from django.apps import AppConfig


class AntispoofConfig(AppConfig):
    name = "antispoof"
    verbose_name = "Spoof gate"
