"""Plain sentences about a table's risk, shared by the pages, the command line and the report."""

from dataclasses import dataclass
from typing import Literal

from privcore.anonymity.audit import Audit
from privcore.anonymity.exposure import Inference
from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.population import PopulationUniques
from privcore.phrases import counted, listed
from privcore.present.text import percent, shorten, value
from privcore.tables.lexicon import Role

# "open" is for a search that found nothing, where that proves nothing.
Tone = Literal["risk", "caution", "open", "met"]

ROLE_NAMES = {
    Role.IDENTIFIER: "Identifier",
    Role.QUASI: "Quasi-identifier",
    Role.SENSITIVE: "Sensitive",
    Role.ORDINARY: "Ordinary",
}
ONE_LAYER = (
    "k-anonymity is one layer of protection. It holds only against someone who knows no more than "
    "the quasi-identifiers, and two releases about the same people can undo each other."
)


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    sentence: str
    detail: str = ""


def table_verdict(outcome: Outcome) -> Verdict:
    audit, study = outcome.audit, outcome.study
    if not study.roles.quasi:
        return Verdict(
            "caution",
            "Nothing was checked, because no column is marked as a quasi-identifier.",
            "Mark each column that an outsider could know, such as age, sex or postcode.",
        )
    if not audit.rows:
        return Verdict("risk", "No row would be left.", "Generalize further, or lower the target.")
    noun = "rows" if study.repeats and audit.person is None else "people"
    whole, known = f"{audit.people:,} {noun}", listed(study.roles.quasi, 8)
    target = f"the target of {outcome.protection}"
    named = _identifiers_note(outcome)
    if audit.unique_people and audit.target_k > 1:
        sentence = f"{audit.unique_people:,} of {whole} can be picked out by {known}."
        small = f"{audit.people_at_risk:,} are in groups of fewer than {audit.target_k:,}"
        return Verdict("risk", sentence, f"{small}, so the table misses {target}. {named}".strip())
    if audit.people_at_risk:
        sentence = (
            f"{audit.people_at_risk:,} of {whole} can be narrowed down to a group of fewer than "
            f"{audit.target_k:,} by {known}."
        )
        detail = f"Nobody is unique, but k is {audit.k:,}, which misses {target}. {named}"
        return Verdict("risk", sentence, detail.strip())
    if not outcome.meets_target:
        sentence = (
            f"{counted(outcome.failing_rows, 'row')} would give away too much about "
            f"{listed(study.roles.sensitive)}."
        )
        return Verdict("risk", sentence, f"k is {audit.k:,}, but the table misses {target}.")
    if audit.unique_people:
        sentence = f"{audit.unique_people:,} of {whole} can be picked out by {known}."
        return Verdict("risk", sentence, "A target of k = 1 protects nobody; 3 is a common floor.")
    return _reached(
        outcome, f"Each of the {whole} is in a group of at least {audit.k:,} on {known}."
    )


def _identifiers_note(outcome: Outcome) -> str:
    identifiers = outcome.study.roles.identifiers
    if not identifiers or not outcome.is_original:
        return ""
    return f"That is after removing {listed(identifiers)}, which is not enough."


def _reached(outcome: Outcome, sentence: str) -> Verdict:
    audit, roles = outcome.audit, outcome.study.roles
    meets = f"This meets the target of {outcome.protection}"
    if outcome.suppressed_rows:
        meets += f", with {counted(outcome.suppressed_rows, 'row')} left out"
    buts = list(audit.doubts)
    if outcome.is_original and roles.identifiers:
        buts.append(f"the file itself still identifies people by {listed(roles.identifiers)}")
    if uniform := [name for name, column in audit.sensitive.items() if column.uniform_classes]:
        buts.append(f"in some groups everyone has the same {listed(uniform)}")
    if buts:
        return Verdict("caution", sentence, f"{meets}, but {'; and '.join(buts)}.")
    return Verdict("met", sentence, f"{meets}.")


def remaining_risks(audit: Audit) -> list[str]:
    risks = [
        f"In {counted(column.uniform_classes, 'class', 'classes')} "
        f"({counted(column.uniform_rows, 'row')}), everyone has the same {name}: knowing the "
        "class is enough to learn it."
        for name, column in audit.sensitive.items()
        if column.uniform_classes
    ]
    return [*risks, *audit.warnings, ONE_LAYER]


def search_summary(outcome: Outcome) -> str:
    kept = f"keeps {percent(1 - outcome.loss)} of the information in the quasi-identifiers"
    left_out = (
        f"leaves out {counted(outcome.suppressed_rows, 'row')}"
        if outcome.suppressed_rows
        else "every row"
    )
    if outcome.is_local:
        return (
            f"Local recoding {kept} and {left_out}. The price is mixed levels within a column, "
            "such as 37 beside 20–39, which makes it harder to tabulate."
        )
    if outcome.proven_optimal:
        return f"Proven best: this choice of levels {kept} and {left_out}."
    return f"Best found in the time allowed, not proven optimal: it {kept} and {left_out}."


def inference_verdict(inference: Inference, target_k: int) -> Verdict:
    if not inference.rows:
        return Verdict("caution", "No released row fits what the neighbour knows.")
    sentence = f"{counted(inference.rows, 'row')} {'remains' if inference.rows == 1 else 'remain'}"
    if inference.people != inference.rows:
        sentence += f", of {counted(inference.people, 'person', 'people')}"
    learned, certain, likely = [], False, False
    for name, values in inference.values.items():
        known = [(text, rows) for text, rows in values if text]
        if len(known) == 1:
            certain = True
            learned.append(f"The only {name} among them is {shorten(known[0][0])}.")
        elif known:
            share = percent(known[0][1] / inference.rows)
            likely |= known[0][1] >= 0.8 * inference.rows
            learned.append(f"The best guess at {name} is {shorten(known[0][0])} ({share}).")
    exposed = certain or inference.people < target_k
    return Verdict(
        "risk" if exposed else "caution" if likely else "met", f"{sentence}.", " ".join(learned)
    )


def population_summary(estimate: PopulationUniques) -> str:
    models = {"Zayatz": estimate.zayatz, "Pitman": estimate.pitman}
    shares = [f"{percent(share)} ({name})" for name, share in models.items() if share is not None]
    if not shares:
        return "No estimate: both models reason from unique rows, and there are none."
    unfit = " Pitman's model does not fit this table." if estimate.pitman is None else ""
    return (
        f"An estimated {' or '.join(shares)} of the {estimate.population:,} people are unique in "
        f"the population. These are estimates, and assume a random sample.{unfit}"
    )


def level_with_example(hierarchy: Hierarchy, level: int) -> str:
    before, after = (shorten(value(text), 24) for text in hierarchy.examples[level])
    name = hierarchy.levels[level].name
    return f"{name}: {before} → {after}" if level else f"{name}: {before}"


def figures(audit: Audit) -> dict[str, str]:
    """The audit's figures by the names that users see."""
    shown = {
        "Rows": f"{audit.rows:,}",
        "Classes": f"{audit.classes:,}",
        "Unique rows": f"{audit.unique_rows:,}",
        "k": f"{audit.k:,}",
        "Average risk": percent(audit.average_risk),
        "Rows at risk": f"{audit.rows_at_risk:,}",
    }
    if audit.l is not None and audit.t is not None:
        shown |= {"l": f"{audit.l:,}", "t": f"{audit.t:.3f}"}
    return shown


def size_buckets(outcome: Outcome) -> list[tuple[str, int, Tone]]:
    """Rows by the size of their class, from unique to large enough."""
    k = outcome.protection.k
    sizes, rows = outcome.classes.sizes[outcome.kept], outcome.classes.rows[outcome.kept]
    edges = sorted({1, 2, 3, 5, 10, 20, 50, 100, k})
    buckets: list[tuple[str, int, Tone]] = []
    for low, high in zip(edges, [*edges[1:], 0], strict=True):
        label = f"{low}+" if not high else str(low) if high == low + 1 else f"{low}–{high - 1}"
        within = (sizes >= low) & (sizes < high) if high else sizes >= low
        buckets.append(
            (
                label,
                int(rows[within].sum()),
                "risk" if low == 1 else "caution" if low < k else "met",
            )
        )
    return buckets
