"""Plain sentences about bulletins and synthetic tables."""

from collections.abc import Sequence

from privcore.dp.products.bulletin import UNDECLARED, FittedTables
from privcore.dp.products.comparison import Comparison
from privcore.dp.products.synthesis import Model
from privcore.dp.theory import Noise
from privcore.formatting import listed
from privcore.language import constant, sentences, tr, tr_n
from privcore.present.privacy_text import moment, risk, rough
from privcore.present.text import percent
from privcore.workspace.datasets import unit_name
from privcore.workspace.ledger import Charge

NOT_PRIVATE = constant(
    "Not private: this comparison reads the real rows without noise. It is for your eyes only, "
    "and is neither stored nor exported. Do not pass it on, and do not pay again and again to "
    "pick the draw that looks best, since that choice would give something away too."
)
SYNTHETIC_LIMITS = constant(
    "No row is a real person. Each column and the strongest links between pairs are kept, "
    "roughly; small groups, other links and detail within a bin are not."
)


def title(columns: Sequence[str]) -> str:
    return tr("Rows by {columns}", columns=listed(columns))


def expected_error(noise: Noise, tables: int, cells: int) -> str:
    return tr(
        "{tables} with {cells}: expect each count to be off by about {error:,.0f}; 95% of the "
        "time it is within ±{reach:,.0f}. Counts under {least:,.0f} will say little.",
        tables=tr_n("{count} table", "{count} tables", tables),
        cells=tr_n("{count} cell", "{count} cells", cells),
        error=noise.mean_error,
        reach=noise.half_width,
        least=2 * noise.half_width + 1,
    )


def table_note(fitted: FittedTables) -> str:
    reach = f"±{fitted.half_width:,}"
    return tr(
        "Counts carry noise that protects privacy: most are within {reach} of the truth.",
        reach=reach,
    )


def consistency(fitted: FittedTables) -> str:
    return tr(
        "Every table sums to exactly {total:,}, which is noisy too. Margins that two tables share "
        "differ by at most {gap:,}.",
        total=fitted.total,
        gap=fitted.margin_gap,
    )


def method(charge: Charge, fitted: FittedTables) -> list[tuple[str, str]]:
    unit = (
        tr("One row. Someone with several rows is protected less.")
        if charge.person is None
        else tr(
            "One person ({column}). Of each, at most {rows} can be counted.",
            column=charge.person,
            rows=tr_n("{count} row", "{count} rows", charge.max_rows),
        )
    )
    reach = f"{fitted.half_width:,}"
    return [
        (
            tr("Source"),
            tr(
                "{dataset}, version {version}. Bulletin {number}, made with privcore on {time}.",
                dataset=charge.dataset,
                version=charge.version,
                number=charge.id,
                time=moment(charge.time),
            ),
        ),
        (
            tr("Guarantee"),
            tr(
                "Differential privacy with ε = {epsilon} and δ = 0, for all tables together: "
                "{risk}. Other answers from the same data add to this.",
                epsilon=charge.epsilon,
                risk=risk(float(charge.epsilon), "person" if charge.person else "row"),
            ),
        ),
        (tr("Protected unit"), unit),
        (
            tr("Noise"),
            tr(
                "Each table had an equal share of ε. OpenDP added discrete Laplace noise of scale "
                "{scale} to every cell, empty or not.",
                scale=rough(fitted.scale),
            ),
        ),
        (
            tr("Fitting"),
            tr(
                "The counts are the whole, non-negative numbers that agree across tables and are "
                "close to the noisy counts, by least squares. Small counts, which the noise could "
                "explain, are adjusted most. That costs no further ε."
            ),
        ),
        (tr("Totals"), consistency(fitted)),
        (
            tr("Error"),
            tr(
                'The noisy count ± {reach} holds the true count at least 95% of the time. "All '
                'cells" lists it, and the interval of the published count ± {reach}, stopped at '
                "0. That one is approximate: fitting pushes empty cells up a little and others "
                "down. A sum of cells has a larger error.",
                reach=reach,
            ),
        ),
        (
            tr("Small counts"),
            tr(
                "A count of up to {reach} may well be a true 0, and a 0 may hide that many.",
                reach=reach,
            ),
        ),
        (
            tr("Categories"),
            tr(
                "Categories and bins were declared beforehand. A bin such as [20, 30) leaves out "
                "its upper edge, and numbers beyond the outer bins count in them. Rows with any "
                'other value are shown as "{other}" where they stand out from the noise. Fewer '
                "such rows are not shown, and can shift other counts by up to their number.",
                other=UNDECLARED,
            ),
        ),
    ]


def synthetic_note(charge: Charge) -> str:
    """For a file's metadata."""
    return tr(
        "Synthetic data, made with privcore from {dataset} version {version} under differential "
        "privacy (ε = {epsilon}, protecting {unit}). {limits}",
        dataset=charge.dataset,
        version=charge.version,
        epsilon=charge.epsilon,
        unit=unit_name(charge.person),
        limits=SYNTHETIC_LIMITS,
    )


def about_synthesis(model: Model) -> str:
    around = tr("It is built around {column}.", column=model.target) if model.target else ""
    undeclared = [name for name in model.schema.columns if name not in model.schema.declared]
    lacking = (
        tr("Left out, as not declared: {columns}.", columns=listed(undeclared, 12))
        if undeclared
        else ""
    )
    return sentences([SYNTHETIC_LIMITS, around, lacking])


def compared(comparison: Comparison) -> list[str]:
    found: list[str] = []
    for ways in (1, 2):
        if own := {c: d for c, d in comparison.distances.items() if len(c) == ways}:
            worst = max(own, key=own.__getitem__)
            values = {
                "mean": percent(sum(own.values()) / len(own)),
                "worst": listed(worst),
                "most": percent(own[worst]),
            }
            found.append(
                tr(
                    "For a column, {mean} of rows would have to move to match the real table; the "
                    "worst is {worst}, at {most}.",
                    **values,
                )
                if ways == 1
                else tr(
                    "For a pair of columns, {mean} of rows would have to move to match the real "
                    "table; the worst is {worst}, at {most}.",
                    **values,
                )
            )
    return found
