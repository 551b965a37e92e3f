"""Plain sentences about a table's risk, shared by the pages, the command line and the report."""

from collections.abc import Iterator, Mapping, Sequence

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import level_title
from privcore.anonymity.risk.audit import RiskMeasures
from privcore.formatting import listed
from privcore.language import Message, constant, said, sentences, tr, tr_n
from privcore.present.text import percent, shorten, value
from privcore.present.verdict import Tone, Verdict
from privcore.tables.roles.suggestion import Ground
from privcore.tables.words.lexicon import Role

ROLE_NAMES = {
    Role.IDENTIFIER: constant("Identifier"),
    Role.QUASI: constant("Quasi-identifier"),
    Role.SENSITIVE: constant("Sensitive"),
    Role.ORDINARY: constant("Ordinary"),
}
ONE_LAYER = constant(
    "k-anonymity is one layer of protection. It holds only against someone who "
    "knows no more than the quasi-identifiers, and two releases about the same "
    "people can undo each other."
)


def table_verdict(generalized: GeneralizedTable) -> Verdict:
    """The verdict on a table as it stands, with its identifiers still in it."""
    return _verdict(
        generalized, generalized.prepared.roles.identifiers if generalized.is_original else ()
    )


def release_verdict(generalized: GeneralizedTable) -> Verdict:
    """The verdict on a release, wherever it is shown."""
    verdict = _verdict(generalized, ())
    if not (coded := generalized.prepared.roles.pseudonyms):
        return verdict
    personal = tr(
        "With codes for {names} it is still personal data, and joined releases can "
        "single people out though each meets k.",
        names=listed(coded),
    )
    tone: Tone = "risk" if verdict.tone == "risk" else "caution"
    return Verdict(tone, sentences([verdict, personal]), verdict.detail)


def _verdict(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict:
    audit, roles = generalized.audit, generalized.prepared.roles
    if not roles.quasi:
        return Verdict(
            "caution",
            tr("Nothing was checked, because no column is marked as a quasi-identifier."),
            tr("Mark each column that an outsider could know, such as age, sex or postcode."),
        )
    if not audit.rows:
        return Verdict(
            "risk", tr("No row would be left."), tr("Generalize further, or lower the target.")
        )
    verdict = _missed(generalized, identifiers) or _reached(generalized, identifiers)
    if not roles.person or audit.people >= audit.rows:
        return verdict
    people = tr("Rows repeat people, so groups count each {name} once.", name=roles.person)
    return Verdict(verdict.tone, verdict, sentences([verdict.detail, people]))


def _rows(count: int) -> Message:
    return tr_n("{count} row", "{count} rows", count)


def _people(count: int) -> Message:
    return tr_n("{count} person", "{count} people", count)


def _everyone(generalized: GeneralizedTable) -> Message:
    by_rows = generalized.prepared.repeats and generalized.audit.person is None
    return (_rows if by_rows else _people)(generalized.audit.people)


def _missed(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict | None:
    audit, prepared = generalized.audit, generalized.prepared
    whole, known = _everyone(generalized), listed(prepared.roles.quasi, 8)
    target = generalized.protection.described
    named = (
        tr("That is after removing {names}, which is not enough.", names=listed(identifiers))
        if identifiers
        else ""
    )
    if audit.unique_people:
        small = tr(
            "{some:,} are in groups of fewer than {k:,}, so the table misses the target "
            "of {target}.",
            some=audit.people_at_risk,
            k=audit.target_k,
            target=target,
        )
        return Verdict(
            "risk",
            tr(
                "{some:,} of {whole} can be picked out by {names}.",
                some=audit.unique_people,
                whole=whole,
                names=known,
            ),
            sentences([small, named])
            if audit.target_k > 1
            else tr("A target of k = 1 protects nobody; 3 is a common floor."),
        )
    if audit.people_at_risk:
        short = tr(
            "Nobody is unique, but k is {k:,}, which misses the target of {target}.",
            k=audit.k,
            target=target,
        )
        return Verdict(
            "risk",
            tr(
                "{some:,} of {whole} can be narrowed down to a group of fewer than {k:,} by "
                "{names}.",
                some=audit.people_at_risk,
                whole=whole,
                k=audit.target_k,
                names=known,
            ),
            sentences([short, named]),
        )
    if generalized.over_limit:
        return Verdict(
            "risk",
            tr(
                "{some:,} of {rows:,} rows ({share}) would be left out, over the limit of {limit}.",
                some=generalized.suppressed_rows,
                rows=prepared.rows,
                share=percent(generalized.suppressed_rows / prepared.rows),
                limit=percent(generalized.protection.suppress),
            ),
            tr(
                "What remains may mislead. Choose coarser levels, search again, or raise the limit."
            ),
        )
    if not generalized.meets_target:
        return Verdict(
            "risk",
            tr(
                "{rows} would give away too much about {names}.",
                rows=_rows(generalized.failing_rows),
                names=listed(prepared.roles.sensitive),
            ),
            tr(
                "k is {k:,}, but the table misses the target of {target}.", k=audit.k, target=target
            ),
        )
    return None


def _reached(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Verdict:
    audit, roles = generalized.audit, generalized.prepared.roles
    meets, doubts = _meets(generalized), list(_doubts(generalized, identifiers))
    detail = [
        tr(
            "Each of the {whole} is in a group of at least {k:,} on {names}.",
            whole=_everyone(generalized),
            k=audit.k,
            names=listed(roles.quasi, 8),
        ),
        *(tr("Also, {doubt}.", doubt=doubt) for doubt in doubts[1:]),
    ]
    sentence = (
        tr("{clause}, but {doubt}.", clause=meets, doubt=doubts[0])
        if doubts
        else tr("{clause}.", clause=meets)
    )
    tone: Tone = "met" if roles.confirmed and not doubts else "caution"
    return Verdict(tone, sentence, sentences(detail))


def _meets(generalized: GeneralizedTable) -> Message:
    """A main clause, which a doubt may follow."""
    target, rows = generalized.protection.described, generalized.suppressed_rows
    confirmed = generalized.prepared.roles.confirmed
    if confirmed and rows:
        return tr(
            "This meets the target of {target}, with {rows} left out",
            target=target,
            rows=_rows(rows),
        )
    if confirmed:
        return tr("This meets the target of {target}", target=target)
    if rows:
        return tr(
            "This meets the target of {target} if the suggested roles are right, with "
            "{rows} left out",
            target=target,
            rows=_rows(rows),
        )
    return tr("This meets the target of {target} if the suggested roles are right", target=target)


def _doubts(generalized: GeneralizedTable, identifiers: Sequence[str]) -> Iterator[str]:
    """Clauses that can follow "but" or "Also,"."""
    audit, prepared = generalized.audit, generalized.prepared
    yield from audit.doubts
    if naming := [n for n in identifiers if prepared.suggestions[n].ground is not Ground.UNCLEAR]:
        yield tr("the file itself still identifies people by {names}", names=listed(naming))
    if ordinary := prepared.roles.having(Role.ORDINARY):
        if audit.unique_rows_all_columns is None:
            yield tr(
                "{names} may make rows unique, and will be counted on writing",
                names=listed(ordinary),
            )
        elif 2 * audit.unique_rows_all_columns > audit.rows:
            yield tr("most rows are unique once the unchecked columns are known")
    if uniform := [name for name, column in audit.sensitive.items() if column.uniform_classes]:
        yield tr(
            "in some groups the known values of {names} are all the same", names=listed(uniform, 4)
        )


def uniqueness(audit: RiskMeasures) -> str:
    """What k leaves open, to be shown beside the verdict."""
    if audit.unique_rows_all_columns is None or not audit.rows:
        return ""
    return tr(
        "Unique on all released columns: {some:,} of {rows}.",
        some=audit.unique_rows_all_columns,
        rows=_rows(audit.rows),
    )


def treatments(audit: RiskMeasures, level_names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, role in audit.roles.items():
        done = said(ROLE_NAMES[Role(role)]).lower()
        if name in level_names:
            done = tr("{role}, {level}", role=done, level=level_names[name])
        if name in audit.withheld:
            done = tr("{role}, withheld. {reason}", role=done, reason=audit.withheld[name])
        if name in audit.pseudonyms:
            done = tr("{role}, replaced by codes", role=done)
        yield name, done


def shortfall(generalized: GeneralizedTable) -> str:
    """The warning beside a download that misses its target."""
    if generalized.meets_target or not generalized.audit.rows:
        return ""
    if generalized.over_limit:
        return release_verdict(generalized)
    return tr(
        "This download misses the target of {target} in {rows:,} rows. Find the best "
        "release, generalize further, or leave those rows out.",
        target=generalized.protection.described,
        rows=generalized.failing_rows,
    )


def remaining_risks(audit: RiskMeasures) -> list[str]:
    risks = [
        tr_n(
            "In {count} class ({rows}), the known values of {name} are all the same: "
            "knowing the class is enough to guess it.",
            "In {count} classes ({rows}), the known values of {name} are all the same: "
            "knowing the class is enough to guess it.",
            column.uniform_classes,
            rows=_rows(column.uniform_rows),
            name=name,
        )
        for name, column in audit.sensitive.items()
        if column.uniform_classes
    ]
    unique = audit.unique_rows_all_columns or 0
    if audit.sensitive and 2 * unique > audit.rows >= 2 * audit.unique_rows:
        risks.append(
            tr(
                "Most rows are unique to someone who also knows the other columns, such as "
                "{names}. If an outsider could know one, mark it as a quasi-identifier.",
                names=listed(list(audit.sensitive), 4),
            )
        )
    return [*risks, *audit.warnings, ONE_LAYER]


def search_summary(generalized: GeneralizedTable, *, by_recipe: bool = False) -> str:
    share, rows = percent(1 - generalized.loss), generalized.suppressed_rows
    keeps = (
        tr(
            "keeps {share} of the information in the quasi-identifiers and leaves out {rows}",
            share=share,
            rows=_rows(rows),
        )
        if rows
        else tr(
            "keeps {share} of the information in the quasi-identifiers and every row", share=share
        )
    )
    if by_recipe:
        return tr("The recipe was applied: it {keeps}.", keeps=keeps)
    if generalized.is_local:
        return tr(
            "Local recoding {keeps}. The price is mixed levels within a column, such as "
            "37 beside 20–39, which makes it harder to tabulate.",
            keeps=keeps,
        )
    if generalized.proven_optimal and (predicted := generalized.prepared.roles.predicted):
        return tr(
            "The best choice of levels for predicting {name} {keeps}.", name=predicted, keeps=keeps
        )
    if generalized.proven_optimal:
        return tr("Proven best: this choice of levels {keeps}.", keeps=keeps)
    return tr("Best found in the time allowed, not proven optimal: it {keeps}.", keeps=keeps)


def level_with_example(hierarchy: Hierarchy, level: int) -> str:
    before, after = (shorten(value(text), 24) for text in hierarchy.examples[level])
    fits = len(before.encode()) + len(after.encode()) <= 42  # A Chinese character is three bytes.
    example = f"{before} → {after}" if level and fits else after
    return tr("{name}: {value}", name=level_title(hierarchy.levels[level]), value=example)


def figures(audit: RiskMeasures) -> dict[str, str]:
    """The audit's figures by their English names, which `tr` translates."""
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
