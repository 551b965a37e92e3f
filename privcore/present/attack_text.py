"""Plain sentences about what a neighbour can infer, and about risk in the population."""

from privcore.anonymity.risk.attacks import Inference
from privcore.anonymity.risk.population import PopulationUniques
from privcore.language import sentences, tr, tr_n
from privcore.present.text import percent, shorten
from privcore.present.verdict import Verdict


def inference_verdict(inference: Inference, target_k: int) -> Verdict:
    if not inference.rows:
        return Verdict("caution", tr("No released row fits what the neighbour knows."))
    sentence = (
        tr_n("{count} row remains.", "{count} rows remain.", inference.rows)
        if inference.people == inference.rows
        else tr_n(
            "{count} row remains, of {people}.",
            "{count} rows remain, of {people}.",
            inference.rows,
            people=tr_n("{count} person", "{count} people", inference.people),
        )
    )
    learned, certain, likely = [], False, False
    for name, values in inference.values.items():
        known = [(shorten(text), rows) for text, rows in values if text]
        if len(known) == 1:
            certain = True
            learned.append(
                tr("The only {name} among them is {value}.", name=name, value=known[0][0])
            )
        elif known:
            share = percent(known[0][1] / inference.rows)
            likely |= known[0][1] >= 0.8 * inference.rows
            learned.append(
                tr(
                    "The best guess at {name} is {value} ({share}).",
                    name=name,
                    value=known[0][0],
                    share=share,
                )
            )
    exposed = certain or inference.people < target_k
    return Verdict(
        "risk" if exposed else "caution" if likely else "met", sentence, sentences(learned)
    )


def population_summary(estimate: PopulationUniques) -> str:
    models = {"Zayatz": estimate.zayatz, "Pitman": estimate.pitman}
    shares = [
        tr("{share} ({model})", share=percent(share), model=name)
        for name, share in models.items()
        if share is not None
    ]
    if not shares:
        return tr("No estimate: both models reason from unique rows, and there are none.")
    either = (
        tr("{first} or {second}", first=shares[0], second=shares[1]) if shares[1:] else shares[0]
    )
    found = tr(
        "An estimated {share} of the {people:,} people are unique in the population. "
        "These are estimates, and assume a random sample.",
        share=either,
        people=estimate.population,
    )
    unfit = tr("Pitman's model does not fit this table.") if estimate.pitman is None else ""
    return sentences([found, unfit])
