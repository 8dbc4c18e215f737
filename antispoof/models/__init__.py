from antispoof.models.gates import GateFile, GateVersion, Promotion
from antispoof.models.pictures import Attack, Label, Picture
from antispoof.models.runs import DatasetEntry, TrainingRun

__all__ = [
    "Attack",
    "DatasetEntry",
    "GateFile",
    "GateVersion",
    "Label",
    "Picture",
    "Promotion",
    "TrainingRun",
]
