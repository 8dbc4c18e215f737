"""An evaluation's figures as titled tables, for the terminal and the HTML report alike."""

from typing import Any

Table = list[list[str]]  # The first row is the heading.


def tables(figures: dict[str, Any]) -> dict[str, Table]:
    confusion = figures["confusion"]
    rates = {"APCER": "apcer", "BPCER": "bpcer"}
    found = {
        f"Gate {figures['gate']} at threshold {figures['threshold']:.3g}": [
            ["Measure", "Rate (95% interval over sites)"],
            ["Attacks accepted (APCER)", _cell(figures, "apcer")],
            ["Live faces refused (BPCER)", _cell(figures, "bpcer")],
            ["Equal error rate", _cell(figures, "eer")],
            ["Precision", _cell(figures, "precision")],
            ["Recall", _cell(figures, "recall")],
        ],
        "Confusion matrix": [
            ["Truth", "Refused", "Accepted"],
            *(
                [truth, str(confusion[f"{truth}_refused"]), str(confusion[f"{truth}_accepted"])]
                for truth in ("spoof", "live")
            ),
        ],
        "Stopped before the gate": [
            ["Truth", "Reason", "Frames"],
            *(
                [truth, reason, str(count)]
                for truth, reasons in figures["stopped_before_gate"].items()
                for reason, count in reasons.items()
            ),
        ],
        "By kind of attack": _rows(
            "Kind", figures["by_kind"], {"Frames": "frames", "APCER": "apcer"}
        ),
        "By site": _rows("Site", figures["by_site"], {"Frames": "frames", **rates}),
        "Each part alone": _rows("Part", figures["by_part"], {**rates, "EER": "eer"}),
        "At other thresholds": _rows("Threshold", figures["by_threshold"], rates),
        "APCER under FGSM noise": _rows(
            "Strength", figures.get("fgsm", {}), {"CNN alone": "texture", "Whole gate": "fused"}
        ),
    }
    return {title: table for title, table in found.items() if len(table) > 1}


def as_text(figures: dict[str, Any]) -> str:
    lines = []
    for title, table in tables(figures).items():
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        rows = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
        lines += [title, *(f"  {row}" for row in rows), ""]
    return "\n".join(lines)


def _rows(heading: str, rows: dict[str, Any], columns: dict[str, str]) -> Table:
    body = [[name, *(_cell(row, key) for key in columns.values())] for name, row in rows.items()]
    return [[heading, *columns], *body]


def _cell(row: dict[str, Any], key: str) -> str:
    if row[key] is None:
        return "-"
    if key == "frames":
        return str(row[key])
    interval = row.get(f"{key}_interval")
    return f"{row[key]:.1%}" + (" ({low:.1%} to {high:.1%})".format(**interval) if interval else "")
