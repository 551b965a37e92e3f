"""Plain sentences and tables about ε, noisy answers and budgets."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context

import numpy as np
import pandas as pd

from privcore.dp.budget import Epsilon
from privcore.dp.question import Estimate
from privcore.dp.theory import Mechanism, Noise, suspicion
from privcore.formatting import aligned, listed
from privcore.language import constant, said, sentences, tr, tr_n
from privcore.present.text import value
from privcore.tables.table import Column, Table
from privcore.tables.writing import write_table
from privcore.workspace.classifiers import Model
from privcore.workspace.datasets import Dataset, unit_name
from privcore.workspace.ledger import Charge
from privcore.workspace.queries import Added, Receipt

NO_SAFE_EPSILON = constant("There is no safe ε, only a price.")
_COLUMNS = {
    str(name): name
    for name in (
        constant("Noise scale"),
        constant("Mean error, simulated"),
        constant("Mean error, theory"),
        constant("Relative, simulated"),
        constant("Relative, theory"),
        constant("95% within"),
        constant("50% suspicion can rise to"),
        constant("Query"),
        constant("Time"),
        constant("Who"),
        constant("Dataset"),
        constant("Question"),
        constant("Total ε"),
        constant("Group"),
        constant("Answer"),
        constant("95% from"),
        constant("95% to"),
        constant("Protected"),
        constant("ID"),
        constant("Time (UTC)"),
        constant("Action"),
        constant("Outcome"),
        constant("Detail"),
        constant("Hash"),
        constant("From"),
    )
}
_NOBODY = {
    str(name): name
    for name in (constant("(single user)"), constant("(not signed in)"), constant("(unknown name)"))
}
_MECHANISMS = {
    str(name): name
    for name in (constant("Laplace"), constant("Discrete Laplace"), constant("Gaussian"))
}


def who_name(who: str) -> str:
    """A stored name. Accounts have no brackets, so what is in brackets is ours."""
    if (name := who.removesuffix(" (system user)")) != who:
        return str(tr("{name} (system user)", name=name))
    return str(said(_NOBODY.get(who, who)))


def mechanism_name(mechanism: Mechanism) -> str:
    return str(said(_MECHANISMS[mechanism]))


def translated_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The history, the log or the errors for display. Until then, English names are the keys."""
    return frame.rename(columns={key: str(said(name)) for key, name in _COLUMNS.items()})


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
        return tr("over 99.99%")
    return f"{share:.{2 if share > 0.994 else 1 if share < 0.545 else 0}%}"


def risk(epsilon: float, unit: str = "person") -> str:
    if unit == "row":
        return tr("a 50% suspicion about one row can rise to {belief}", belief=belief(epsilon))
    return tr("a 50% suspicion about one person can rise to {belief}", belief=belief(epsilon))


def guarantee(dataset: Dataset, epsilon: float) -> str:
    """What a total of ε means for this dataset's unit."""
    if dataset.other_units:
        return protected_unit(dataset)
    return tr(
        "At ε = {epsilon:g}, {risk}.",
        epsilon=epsilon,
        risk=risk(epsilon, "person" if dataset.schema.person else "row"),
    )


def protected_unit(dataset: Dataset) -> str:
    schema = dataset.schema
    if dataset.other_units:
        return tr(
            "Its budget does not hold for {unit}: earlier answers on its ledger protected "
            "{others}, and may have cost more than is shown.",
            unit=unit_name(schema.person),
            others=listed(list(map(unit_name, dataset.other_units))),
        )
    if schema.person is None:
        return tr("It protects rows, not people: someone with several rows is protected less.")
    return tr(
        "It protects each person ({column}), using at most {rows} of theirs.",
        column=schema.person,
        rows=tr_n("{count} row", "{count} rows", schema.max_rows),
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
                "50% suspicion can rise to": str(belief(epsilon)),
            }
        )
    return pd.DataFrame(rows)


def moment(iso: str) -> str:
    return iso.replace("T", " ").replace("+00:00", " UTC")


def label(estimate: Estimate) -> str:
    return " / ".join(map(value, estimate.labels))


def interval(estimate: Estimate) -> str:
    if not estimate.interval:
        return ""
    low, high = map(number, estimate.interval)
    return tr("{low} to {high}", low=low, high=high)


def history_table(charges: Sequence[Charge]) -> pd.DataFrame:
    """A row for each figure that was released."""
    rows, total = [], Epsilon(0)
    for position, charge in enumerate(charges, 1):
        total += charge.epsilon
        asked = (
            position,
            moment(charge.time),
            who_name(charge.who),
            f"{charge.dataset} v{charge.version}",
            str(charge.question),
            str(charge.epsilon),
            str(total),
        )
        unit = unit_name(charge.person)
        if charge.person:
            unit = tr(
                "{unit}, at most {rows}",
                unit=unit,
                rows=tr_n("{count} row", "{count} rows", charge.max_rows),
            )
        last = (str(unit), str(charge.id))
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
    values = {"name": dataset.name, "remaining": budget.remaining, "total": budget.total}
    if result.joined is None:
        return tr('Stored "{name}" with a budget of ε = {total}.', **values)
    if result.joined == dataset.name:
        return tr(
            'Stored as version {version} of "{name}", on the same ledger and gets no new budget: '
            "{remaining} of {total} remains.",
            version=dataset.version,
            **values,
        )
    return tr(
        'Stored "{name}". It matches "{other}", so shares its ledger and gets no new budget: '
        "{remaining} of {total} remains.",
        other=result.joined,
        **values,
    )


def spend(dataset: Dataset) -> str:
    amounts = {"spent": dataset.budget.spent, "total": dataset.budget.total}
    text = (
        tr("{spent} of {total} spent, deleted", **amounts)
        if dataset.deleted
        else tr("{spent} of {total} spent", **amounts)
    )
    if dataset.other_units:
        return tr("{spend}. {warning}", spend=text, warning=protected_unit(dataset))
    return text


def new_budget(dataset: Dataset) -> str:
    budget = dataset.budget
    left = tr("{remaining} of {total} remains.", remaining=budget.remaining, total=budget.total)
    return sentences([left, guarantee(dataset, float(budget.total))])


def receipt_text(receipt: Receipt) -> str:
    charge = receipt.charge
    figures = aligned(
        (label(e), number(e.value) + (f"  (95%: {interval(e)})" if e.interval else ""))
        for e in charge.answer.estimates
    )
    title = tr("Noisy {question}:", question=charge.question)
    return f"{title}\n{figures}\n\n{sentences([charge.answer.note, cost(receipt)])}"


def cost(receipt: Receipt, *, paid: bool = True) -> str:
    left = {"remaining": receipt.budget.remaining, "total": receipt.budget.total}
    if paid:
        return tr(
            "This cost ε = {epsilon}; {remaining} of {total} remains.",
            epsilon=receipt.charge.epsilon,
            **left,
        )
    return tr("This was free; {remaining} of {total} remains.", **left)


def about_model(model: Model) -> str:
    accuracy = model.accuracy
    measured = tr("Its accuracy has not been measured, which would cost a little more.")
    if accuracy and accuracy.interval:
        low, high = accuracy.interval
        measured = tr(
            "It is right for about {share:.0%} of the stored rows (a noisy figure: {low:.0%} to "
            "{high:.0%}).",
            share=accuracy.value,
            low=low,
            high=high,
        )
    return tr(
        "This classifier was trained on version {version} for ε = {epsilon}, so its predictions "
        "are free. {measured} Always guessing the commonest value would be right for about "
        "{baseline:.0%}.",
        version=model.version,
        epsilon=model.epsilon,
        measured=measured,
        baseline=model.classifier.baseline,
    )
