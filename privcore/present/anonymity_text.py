"""Plain sentences about a table's risk, shared by the pages, the command line and the report."""

from collections.abc import Iterator, Mapping, Sequence

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.risk.attacks import Inference
from privcore.anonymity.risk.audit import RiskMeasures
from privcore.anonymity.risk.population import PopulationUniques
from privcore.formatting import counted, listed
from privcore.present.text import percent, shorten, value
from privcore.present.verdict import Tone, Verdict
from privcore.tables.roles.suggestion import Ground
from privcore.tables.words.lexicon import Role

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


def table_verdict(generalized: GeneralizedTable) -> Verdict:
    """The verdict on a table as it stands, with its identifiers still in it."""
    return _verdict(
        generalized, generalized.prepared.roles.identifiers if generalized.is_original else ()
    )


def release_verdict(generalized: GeneralizedTable) -> Verdict:
    """The verdict on a release, wherever it is shown."""
    said = _verdict(generalized, ())
    if not (coded := generalized.prepared.roles.pseudonyms):
        return said
    personal = (
        f"With codes for {listed(coded)} it is still personal data, and joined releases can single "
        "people out though each meets k."
    )
    return Verdict("risk" if said.tone == "risk" else "caution", f"{said} {personal}", said.detail)


def _verdict(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict:
    audit, roles = generalized.audit, generalized.prepared.roles
    if not roles.quasi:
        return Verdict(
            "caution",
            "Nothing was checked, because no column is marked as a quasi-identifier.",
            "Mark each column that an outsider could know, such as age, sex or postcode.",
        )
    if not audit.rows:
        return Verdict("risk", "No row would be left.", "Generalize further, or lower the target.")
    said = _missed(generalized, identifiers) or _reached(generalized, identifiers)
    people = f" Rows repeat people, so groups count each {roles.person} once."
    repeated = roles.person and audit.people < audit.rows
    return Verdict(said.tone, said, said.detail + people) if repeated else said


def _everyone(generalized: GeneralizedTable) -> str:
    by_rows = generalized.prepared.repeats and generalized.audit.person is None
    return counted(
        generalized.audit.people, *(("row", "rows") if by_rows else ("person", "people"))
    )


def _missed(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict | None:
    audit, prepared = generalized.audit, generalized.prepared
    whole, known = _everyone(generalized), listed(prepared.roles.quasi, 8)
    target = f"the target of {generalized.protection}"
    named = f" That is after removing {listed(identifiers)}, which is not enough." * bool(
        identifiers
    )
    if audit.unique_people:
        small = f"{audit.people_at_risk:,} are in groups of fewer than {audit.target_k:,}"
        return Verdict(
            "risk",
            f"{audit.unique_people:,} of {whole} can be picked out by {known}.",
            f"{small}, so the table misses {target}.{named}"
            if audit.target_k > 1
            else "A target of k = 1 protects nobody; 3 is a common floor.",
        )
    if audit.people_at_risk:
        return Verdict(
            "risk",
            f"{audit.people_at_risk:,} of {whole} can be narrowed down to a group of fewer than "
            f"{audit.target_k:,} by {known}.",
            f"Nobody is unique, but k is {audit.k:,}, which misses {target}.{named}",
        )
    if generalized.over_limit:
        return Verdict(
            "risk",
            f"{generalized.suppressed_rows:,} of {prepared.rows:,} rows "
            f"({percent(generalized.suppressed_rows / prepared.rows)}) would be left out, over "
            f"the limit of {percent(generalized.protection.suppress)}.",
            "What remains may mislead. Choose coarser levels, search again, or raise the limit.",
        )
    if not generalized.meets_target:
        return Verdict(
            "risk",
            f"{counted(generalized.failing_rows, 'row')} would give away too much about "
            f"{listed(prepared.roles.sensitive)}.",
            f"k is {audit.k:,}, but the table misses {target}.",
        )
    return None


def _reached(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict:
    audit, roles = generalized.audit, generalized.prepared.roles
    meets = f"This meets the target of {generalized.protection}"
    if not roles.confirmed:
        meets += " if the suggested roles are right"
    if generalized.suppressed_rows:
        meets += f", with {counted(generalized.suppressed_rows, 'row')} left out"
    buts = list(audit.doubts)
    if naming := [
        name
        for name in identifiers
        if generalized.prepared.suggestions[name].ground is not Ground.UNCLEAR
    ]:
        buts.append(f"the file itself still identifies people by {listed(naming)}")
    if ordinary := roles.having(Role.ORDINARY):
        if audit.unique_rows_all_columns is None:
            buts.append(f"{listed(ordinary)} may make rows unique, and will be counted on writing")
        elif 2 * audit.unique_rows_all_columns > audit.rows:
            buts.append("most rows are unique once the unchecked columns are known")
    if uniform := [name for name, column in audit.sensitive.items() if column.uniform_classes]:
        buts.append(f"in some groups the known values of {listed(uniform, 4)} are all the same")
    detail = (
        f"Each of the {_everyone(generalized)} is in a group of at least {audit.k:,} on "
        f"{listed(roles.quasi, 8)}."
    )
    detail += "".join(f" Also, {but}." for but in buts[1:])
    sentence = f"{meets}, but {buts[0]}." if buts else f"{meets}."
    return Verdict("met" if roles.confirmed and not buts else "caution", sentence, detail)


def uniqueness(audit: RiskMeasures) -> str:
    """What k leaves open, to be shown beside the verdict."""
    if audit.unique_rows_all_columns is None or not audit.rows:
        return ""
    return (
        f"Unique on all released columns: {audit.unique_rows_all_columns:,} of "
        f"{counted(audit.rows, 'row')}."
    )


def treatments(audit: RiskMeasures, level_names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, role in audit.roles.items():
        level = f", {level_names[name]}" if name in level_names else ""
        withheld = f", withheld. {audit.withheld[name]}" if name in audit.withheld else ""
        coded = ", replaced by codes" * (name in audit.pseudonyms)
        yield name, ROLE_NAMES[Role(role)].lower() + level + withheld + coded


def shortfall(generalized: GeneralizedTable) -> str:
    """The warning beside a download that misses its target."""
    if generalized.meets_target or not generalized.audit.rows:
        return ""
    if generalized.over_limit:
        return release_verdict(generalized)
    return (
        f"This download misses the target of {generalized.protection} in "
        f"{generalized.failing_rows:,} rows. Find the best release, generalize further, or "
        "leave those rows out."
    )


def remaining_risks(audit: RiskMeasures) -> list[str]:
    risks = [
        f"In {counted(column.uniform_classes, 'class', 'classes')} "
        f"({counted(column.uniform_rows, 'row')}), the known values of {name} are all the "
        "same: knowing the class is enough to guess it."
        for name, column in audit.sensitive.items()
        if column.uniform_classes
    ]
    return [*risks, *audit.warnings, ONE_LAYER]


def search_summary(generalized: GeneralizedTable, *, by_recipe: bool = False) -> str:
    kept = f"keeps {percent(1 - generalized.loss)} of the information in the quasi-identifiers"
    left_out = (
        f"leaves out {counted(generalized.suppressed_rows, 'row')}"
        if generalized.suppressed_rows
        else "every row"
    )
    if by_recipe:
        return f"The recipe was applied: it {kept} and {left_out}."
    if generalized.is_local:
        return (
            f"Local recoding {kept} and {left_out}. The price is mixed levels within a column, "
            "such as 37 beside 20–39, which makes it harder to tabulate."
        )
    if generalized.proven_optimal and (predicted := generalized.prepared.roles.predicted):
        return f"The best choice of levels for predicting {predicted} {kept} and {left_out}."
    if generalized.proven_optimal:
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
    fits = len(before.encode()) + len(after.encode()) <= 42  # A Chinese character is three bytes.
    return f"{name}: {before} → {after}" if level and fits else f"{name}: {after}"


def figures(audit: RiskMeasures) -> dict[str, str]:
    """The audit's figures by the names that users see."""
    shown = {
        "Rows": f"{audit.rows:,}",
        "Classes": f"{audit.classes:,}",
        "Unique rows": f"{audit.unique_rows:,}",
        "k": f"{audit.k:,}",
        "Average risk": percent(audit.average_risk),
        "Rows at risk": f"{audit.rows_at_risk:,}",
    }
    if audit.unique_rows_all_columns is not None:
        shown["Unique on all columns"] = f"{audit.unique_rows_all_columns:,}"
    if audit.l is not None and audit.t is not None:
        shown |= {"l": f"{audit.l:,}", "t": f"{audit.t:.3f}"}
    return shown


def size_buckets(generalized: GeneralizedTable) -> list[tuple[str, int, Tone]]:
    """Rows by the size of their class, from unique to large enough."""
    k = generalized.protection.k
    sizes, rows = (
        generalized.classes.sizes[generalized.kept],
        generalized.classes.rows[generalized.kept],
    )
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
