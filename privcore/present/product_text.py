"""Plain sentences about bulletins and synthetic tables."""

from collections.abc import Sequence

from privcore.dp.products.bulletin import UNDECLARED, FittedTables
from privcore.dp.products.comparison import Comparison
from privcore.dp.products.synthesis import Model
from privcore.dp.theory import Noise
from privcore.formatting import counted, listed
from privcore.present.privacy_text import moment, risk, rough, unit_name
from privcore.present.text import percent
from privcore.workspace.ledger import Charge

NOT_PRIVATE = (
    "Not private: this comparison reads the real rows without noise. It is for your eyes only, "
    "and is neither stored nor exported. Do not pass it on, and do not pay again and again to pick "
    "the draw that looks best, since that choice would give something away too."
)
SYNTHETIC_LIMITS = (
    "No row is a real person. Each column and the strongest links between pairs are kept, roughly; "
    "small groups, other links and detail within a bin are not."
)


def title(columns: Sequence[str]) -> str:
    return f"Rows by {listed(columns)}"


def expected_error(noise: Noise, tables: int, cells: int) -> str:
    return (
        f"{counted(tables, 'table')} with {counted(cells, 'cell')}: expect each count to be off by "
        f"about {noise.mean_error:,.0f}; 95% of the time it is within ±{noise.half_width:,.0f}. "
        f"Counts under {2 * noise.half_width + 1:,.0f} will say little."
    )


def table_note(fitted: FittedTables) -> str:
    reach = f"±{fitted.half_width:,}"
    return f"Counts carry noise that protects privacy: most are within {reach} of the truth."


def consistency(fitted: FittedTables) -> str:
    return (
        f"Every table sums to exactly {fitted.total:,}, which is noisy too. Margins that two "
        f"tables share differ by at most {fitted.margin_gap:,}."
    )


def method(charge: Charge, fitted: FittedTables) -> list[tuple[str, str]]:
    unit = (
        "One row. Someone with several rows is protected less."
        if charge.person is None
        else f"One person ({charge.person}). Of each, at most "
        f"{counted(charge.max_rows, 'row')} can be counted."
    )
    reach = f"{fitted.half_width:,}"
    return [
        (
            "Source",
            f"{charge.dataset}, version {charge.version}. Bulletin {charge.id}, made "
            f"with privcore on {moment(charge.time)}.",
        ),
        (
            "Guarantee",
            f"Differential privacy with ε = {charge.epsilon} and δ = 0, for all tables together: "
            f"{risk(float(charge.epsilon), 'person' if charge.person else 'row')}. Other answers "
            "from the same data add to this.",
        ),
        ("Protected unit", unit),
        (
            "Noise",
            f"Each table had an equal share of ε. OpenDP added discrete Laplace noise of scale "
            f"{rough(fitted.scale)} to every cell, empty or not.",
        ),
        (
            "Fitting",
            "The counts are the whole, non-negative numbers that agree across tables and are close "
            "to the noisy counts, by least squares. That costs no further ε.",
        ),
        ("Totals", consistency(fitted)),
        (
            "Error",
            f'The noisy count ± {reach} holds the true count at least 95% of the time. "All cells" '
            f"lists it, and the interval of the published count ± {reach}, stopped at 0. That one "
            "is approximate: fitting pushes empty cells up a little and others down. A sum of "
            "cells has a larger error.",
        ),
        (
            "Small counts",
            f"A count of up to {reach} may well be a true 0, and a 0 may hide that many.",
        ),
        (
            "Categories",
            "Categories and bins were declared beforehand. A bin such as [20, 30) leaves out its "
            "upper edge, and numbers beyond the outer bins count in them. Rows with any other "
            f'value are shown as "{UNDECLARED}" where they stand out from the noise. Fewer '
            "such rows are not shown, and can shift other counts by up to their number.",
        ),
    ]


def synthetic_note(charge: Charge) -> str:
    """For a file's metadata."""
    return (
        f"Synthetic data, made with privcore from {charge.dataset} version {charge.version} under "
        f"differential privacy (ε = {charge.epsilon}, protecting {unit_name(charge.person)}). "
        f"{SYNTHETIC_LIMITS}"
    )


def about_synthesis(model: Model) -> str:
    around = f" It is built around {model.target}." if model.target else ""
    undeclared = [name for name in model.schema.columns if name not in model.schema.declared]
    lacking = f" Left out, as not declared: {listed(undeclared, 12)}." if undeclared else ""
    return f"{SYNTHETIC_LIMITS}{around}{lacking}"


def compared(comparison: Comparison) -> list[str]:
    sentences = []
    for ways, what in ((1, "a column"), (2, "a pair of columns")):
        if own := {c: d for c, d in comparison.distances.items() if len(c) == ways}:
            worst = max(own, key=own.__getitem__)
            sentences.append(
                f"For {what}, {percent(sum(own.values()) / len(own))} of rows would have to move "
                f"to match the real table; the worst is {listed(worst)}, at {percent(own[worst])}."
            )
    return sentences
