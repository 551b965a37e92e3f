"""Plain sentences and tables about ε, noisy answers and budgets."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context

import numpy as np
import pandas as pd

from privcore.dp.budget import Epsilon
from privcore.dp.question import Estimate
from privcore.dp.theory import Mechanism, Noise, suspicion
from privcore.formatting import aligned, counted, listed
from privcore.present.text import value
from privcore.tables.table import Column, Table
from privcore.tables.writing import write_table
from privcore.workspace.classifiers import Model
from privcore.workspace.datasets import Dataset
from privcore.workspace.ledger import Charge
from privcore.workspace.queries import Added, Receipt

NO_SAFE_EPSILON = "There is no safe ε, only a price."


def number(figure: float) -> str:
    return f"{figure:,.10g}" if abs(figure) < 1e10 else f"{figure:,.0f}"


def rough(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def rounded_up(epsilon: float) -> str:
    """To three digits, never less than needed."""
    return f"{Context(3, ROUND_CEILING).create_decimal(f'{epsilon:.9g}').normalize():f}"


def belief(epsilon: float) -> str:
    share = suspicion(epsilon)
    if share > 0.9999:
        return "over 99.99%"
    return f"{share:.{2 if share > 0.994 else 1 if share < 0.545 else 0}%}"


def risk(epsilon: float, unit: str = "person") -> str:
    return f"a 50% suspicion about one {unit} can rise to {belief(epsilon)}"


def unit_name(person: str | None) -> str:
    return "single rows" if person is None else f"each {person}"


def guarantee(dataset: Dataset, epsilon: float) -> str:
    """What a total of ε means for this dataset's unit."""
    if dataset.other_units:
        return protected_unit(dataset)
    return f"At ε = {epsilon:g}, {risk(epsilon, 'person' if dataset.schema.person else 'row')}."


def protected_unit(dataset: Dataset) -> str:
    schema = dataset.schema
    if dataset.other_units:
        return (
            f"Its budget does not hold for {unit_name(schema.person)}: earlier answers on its "
            f"ledger protected {listed(list(map(unit_name, dataset.other_units)))}, and may have "
            "cost more than is shown."
        )
    if schema.person is None:
        return "It protects rows, not people: someone with several rows is protected less."
    return (
        f"It protects each person ({schema.person}), using at most "
        f"{counted(schema.max_rows, 'row')} of theirs."
    )


def error_table(
    mechanism: Mechanism,
    epsilons: Sequence[float],
    *,
    count: int,
    sensitivity: int,
    draws: int,
    seed: int,
) -> pd.DataFrame:
    """Simulated error beside theory, a row for each ε."""
    rows = []
    for position, epsilon in enumerate(epsilons):
        noise = Noise.at(mechanism, epsilon, sensitivity)
        simulated = float(
            np.abs(noise.simulate(draws, np.random.default_rng([seed, position]))).mean()
        )
        rows.append(
            {
                "ε": f"{epsilon:g}",
                "Noise scale": rough(noise.scale),
                "Mean error, simulated": rough(simulated),
                "Mean error, theory": rough(noise.mean_error),
                "Relative, simulated": f"{simulated / count:.2%}",
                "Relative, theory": f"{noise.mean_error / count:.2%}",
                "95% within": f"±{rough(noise.half_width)}",
                "50% suspicion can rise to": belief(epsilon),
            }
        )
    return pd.DataFrame(rows)


def moment(iso: str) -> str:
    return iso.replace("T", " ").replace("+00:00", " UTC")


def label(estimate: Estimate) -> str:
    return " / ".join(map(value, estimate.labels))


def interval(estimate: Estimate) -> str:
    return " to ".join(map(number, estimate.interval or ()))


def history_table(charges: Sequence[Charge]) -> pd.DataFrame:
    """A row for each figure that was released."""
    rows, total = [], Epsilon(0)
    for position, charge in enumerate(charges, 1):
        total += charge.epsilon
        asked = (
            position,
            moment(charge.time),
            charge.who,
            f"{charge.dataset} v{charge.version}",
            str(charge.question),
            str(charge.epsilon),
            str(total),
        )
        cap = f", at most {counted(charge.max_rows, 'row')}" if charge.person else ""
        last = (unit_name(charge.person) + cap, str(charge.id))
        if not charge.answer.estimates:  # A product, or an answer that the reader may not see.
            rows.append((*map(str, asked), "", "", "", "", *last))
        for estimate in charge.answer.estimates:
            figures = (estimate.value, *(estimate.interval or ("", "")))
            rows.append((*map(str, asked), label(estimate), *map(str, figures), *last))
    header = [
        "Query",
        "Time",
        "Who",
        "Dataset",
        "Question",
        "ε",
        "Total ε",
        "Group",
        "Answer",
        "95% from",
        "95% to",
        "Protected",
        "ID",
    ]
    return pd.DataFrame(rows, columns=header)


def as_csv(frame: pd.DataFrame) -> bytes:
    """Through the release writer, so that formulas are inert."""
    columns = (Column.of(str(name), map(str, cells)) for name, cells in frame.items())
    return write_table(Table(tuple(columns)), "csv")


def added(result: Added) -> str:
    dataset, budget = result.dataset, result.dataset.budget
    if result.joined is None:
        return f'Stored "{dataset.name}" with a budget of ε = {budget.total}.'
    why = (
        f'Stored as version {dataset.version} of "{dataset.name}", on the same ledger'
        if result.joined == dataset.name
        else f'Stored "{dataset.name}". It matches "{result.joined}", so shares its ledger'
    )
    return f"{why} and gets no new budget: {budget.remaining} of {budget.total} remains."


def spend(dataset: Dataset) -> str:
    said = f"{dataset.budget.spent} of {dataset.budget.total} spent" + ", deleted" * dataset.deleted
    return f"{said}. {protected_unit(dataset)}" if dataset.other_units else said


def new_budget(dataset: Dataset) -> str:
    budget = dataset.budget
    return (
        f"{budget.remaining} of {budget.total} remains. {guarantee(dataset, float(budget.total))}"
    )


def receipt_text(receipt: Receipt) -> str:
    charge, budget = receipt.charge, receipt.budget
    figures = aligned(
        (label(e), number(e.value) + (f"  (95%: {interval(e)})" if e.interval else ""))
        for e in charge.answer.estimates
    )
    cost = f"This cost ε = {charge.epsilon}; {budget.remaining} of {budget.total} remains."
    return f"Noisy {charge.question}:\n{figures}\n\n" + f"{charge.answer.note} {cost}".strip()


def about_model(model: Model) -> str:
    accuracy = model.accuracy
    measured = "Its accuracy has not been measured, which would cost a little more."
    if accuracy and accuracy.interval:
        low, high = accuracy.interval
        measured = (
            f"It is right for about {accuracy.value:.0%} of the stored rows (a noisy figure: "
            f"{low:.0%} to {high:.0%})."
        )
    return (
        f"This classifier was trained on version {model.version} for ε = {model.epsilon}, so its "
        f"predictions are free. {measured} Always guessing the commonest value would be right for "
        f"about {model.classifier.baseline:.0%}."
    )
