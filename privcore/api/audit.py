"""An audit as programs and the command line get it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.levels import level_title
from privcore.anonymity.risk.audit import RiskMeasures
from privcore.anonymity.risk.population import PopulationUniques, estimate_uniques
from privcore.compliance.grading import Grade
from privcore.formatting import aligned
from privcore.language import said, tr
from privcore.present import anonymity_text as words
from privcore.present import attack_text, grade_text
from privcore.present.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Audit(RiskMeasures):
    """How many people can be picked out of a table. Made by `audit`, or found on a `Release`.

    The keys of `privcore audit --json` are its attributes, among them `verdict`, `rows`,
    `classes`, `unique_rows`, `k`, `l`, `t`, `roles`, `withheld`, `warnings` and `notes`.
    Printing it gives the command's text.
    """

    verdict: Verdict = field(default=Verdict("caution", ""))
    notes: tuple[str, ...] = ()
    population_uniques: PopulationUniques | None = None
    grade: Grade | None = None
    level_names: Mapping[str, str] = field(default_factory=dict)  # Of the coarsened columns.

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values. Notes on reading the file are not among them."""
        figures = (
            "rows classes unique_rows unique_rows_all_columns k l t average_risk rows_at_risk "
            "target_k people person roles_confirmed"
        )
        estimate = self.population_uniques
        return {
            "verdict": str(self.verdict),
            **{name: getattr(self, name) for name in figures.split()},
            "sensitive": {name: {"l": c.l, "t": c.t} for name, c in self.sensitive.items()},
            "roles": {name: str(role) for name, role in self.roles.items()},
            "withheld": {name: said(reason) for name, reason in self.withheld.items()},
            "pseudonyms": list(self.pseudonyms),
            "warnings": list(map(said, self.warnings)),
            **({"population_uniques": dict(vars(estimate))} if estimate else {}),
            **({"grade": self.grade.to_dict()} if self.grade else {}),
        }

    def __str__(self) -> str:
        estimate = self.population_uniques
        parts = (
            self.verdict,
            self.verdict.detail,
            words.uniqueness(self),
            *([grade_text.summary(self.grade)] if self.grade else []),
            aligned((tr(name), figure) for name, figure in words.figures(self).items()),
            aligned(words.treatments(self, self.level_names)),
            *([f"\n{attack_text.population_summary(estimate)}"] if estimate else []),
            "".join(f"\n- {said(risk)}" for risk in words.remaining_risks(self)),
        )
        return "\n".join(map(said, parts))


def audit_of(
    generalized: GeneralizedTable,
    verdict: Verdict,
    population: int | None = None,
    grade: Grade | None = None,
) -> Audit:
    prepared, sizes = generalized.prepared, generalized.classes.sizes
    return Audit(
        **vars(generalized.audit),
        verdict=grade_text.qualified(verdict, grade),
        grade=grade,
        notes=prepared.sample.notes,
        population_uniques=None if population is None else estimate_uniques(sizes, population),
        level_names={
            name: level_title(prepared.hierarchy(name).levels[level])
            for name, level in (generalized.column_levels or {}).items()
            if level
        },
    )
