"""The rule that a candidate must meet to replace the gate that it was measured beside."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Rates:
    """Shares of attacks accepted and of live faces refused, and the equal error rate."""

    apcer: float
    bpcer: float
    eer: float
    apcer_by_kind: Mapping[str, float]

    @classmethod
    def from_report(cls, report: Mapping[str, Any]) -> Self:
        if report["eer"] is None:
            raise ValueError("No usable face was found in the held-out pictures of one label.")
        by_kind = {kind: figures["apcer"] for kind, figures in report["by_kind"].items()}
        return cls(report["apcer"], report["bpcer"], float(report["eer"]), by_kind)

    @property
    def errors(self) -> float:
        # Rounded, so that 0.1 + 0.2 is no worse than 0.3.
        return round(self.apcer + self.bpcer, 9)


@dataclass(frozen=True)
class Pair:
    active: Rates
    candidate: Rates


@dataclass(frozen=True)
class Condition:
    statement: str
    holds: bool


@dataclass(frozen=True)
class Comparison:
    held_out: Pair
    reference: Pair

    @classmethod
    def from_figures(cls, figures: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> Self:
        """`figures` is indexed by set, then by gate, then by rate."""
        return cls(
            **{
                name: Pair(**{gate: Rates(**rates) for gate, rates in pair.items()})
                for name, pair in figures.items()
            }
        )

    def by_set(self) -> dict[str, Pair]:
        return {"Held-out pictures": self.held_out, "Reference set": self.reference}

    def conditions(self) -> list[Condition]:
        held, fixed = self.held_out, self.reference
        return [
            Condition(
                "The candidate makes fewer errors on the held-out pictures.",
                held.candidate.errors < held.active.errors,
            ),
            Condition(
                "It accepts no more of the held-out attacks, of any kind.",
                all(
                    held.candidate.apcer_by_kind[kind] <= before
                    for kind, before in held.active.apcer_by_kind.items()
                ),
            ),
            Condition(
                "It accepts no more of the reference set's attacks.",
                fixed.candidate.apcer <= fixed.active.apcer,
            ),
            Condition(
                "It refuses no more of the reference set's live faces.",
                fixed.candidate.bpcer <= fixed.active.bpcer,
            ),
            # A gate can shift a little towards swapped labels, and so seem better, without yet
            # erring on the reference set.
            Condition(
                "The labels do not look swapped: the active gate orders them no worse than chance.",
                held.active.eer <= 0.5,
            ),
        ]
