"""State the protection needed, and search for the best release."""

import math
from functools import partial
from typing import Any

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import DIVERSITIES, METRICS, Role
from privcore.language import constant, said, tr
from privcore.present import anonymity_text
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.anonymity import sharing

_METHODS = {"global": constant("Whole columns"), "local": constant("Only rows that need it")}
_DIVERSITY_NAMES = {
    "distinct": constant("distinct"),
    "entropy": constant("entropy"),
    "recursive": constant("recursive"),
}
_METRIC_NAMES = {"loss": constant("loss"), "discernibility": constant("discernibility")}


def find_best(session: TableSession) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            sharing.ask_way(session)
            _purpose(session)
            wanted = st.button(
                tr("Find the best release"), type="primary", icon=":material/search:"
            )
        sharing.ask_about_recipient(session)
        target = tr(
            "The target is {rules}, with at most {share:g}% of rows left out.",
            rules=session.protection.described,
            share=round(100 * session.protection.suppress, 6),
        )
        st.caption(markdown(target))
        sharing.offer_least_k(session)
        more = widgets.lazy_expander(
            tr("Type k, add rules, or apply a recipe"), "more", compact=True
        )
        if more.open:
            with more:
                _target(session)
                _sensitive_rules(session)
                _priorities(session)
                _recipe(session)
        if wanted:
            with widgets.problems_shown(), widgets.progress(tr("Searching…")) as report:
                session.find_best(report)
                st.rerun()
        if session.found is session.generalized:
            summary = anonymity_text.search_summary(
                session.generalized, by_recipe=session.by_recipe
            )
            st.markdown(f":material/check_circle: {summary}")


def _target(session: TableSession) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            tr("Target k"),
            1,
            1_000_000,
            help=said(GLOSSARY["Target k"]),
            **widgets.bound(session.key("k"), session.protection.k, lambda k: session.protect(k=k)),
        )
        st.number_input(
            tr("Leave out at most (%)"),
            0.0,
            100.0,
            step=1.0,
            format="%g",
            help=tr("The suppression limit: the share of rows that the search may drop."),
            **widgets.bound(
                session.key("limit"),
                round(100 * session.protection.suppress, 6),
                lambda p: session.protect(suppress=round(p / 100, 8)),
            ),
        )
        st.segmented_control(
            tr("Coarsen"),
            list(_METHODS),
            format_func=lambda method: said(_METHODS[method]),
            required=True,
            help=tr(
                "Global recoding gives each column one level, which is easy to analyse. Local "
                "recoding keeps more, but mixes levels within a column."
            ),
            width="stretch",
            **widgets.bound(
                session.key("method"), session.method, partial(setattr, session, "method")
            ),
        )


def _purpose(session: TableSession) -> None:
    roles = session.prepared.roles

    def predict(name: str | None) -> None:
        with widgets.problems_shown():
            session.predict(name)

    st.selectbox(
        tr("What must it still predict?"),
        [*roles.sensitive, *roles.having(Role.ORDINARY), *roles.quasi],
        index=None,
        placeholder=tr("Nothing in particular"),
        help=tr(
            "Name the outcome that readers will study. Groups are then drawn to keep what "
            "explains it, and you see how much is kept."
        ),
        width=230,
        **widgets.bound(session.key("predict"), roles.predicted, predict),
    )


def _sensitive_rules(session: TableSession) -> None:
    protection, none = session.protection, not session.prepared.roles.sensitive

    def bound(name: str) -> dict[str, Any]:
        def store(value: Any) -> None:
            changes: dict[str, Any] = {
                "l": protection.l,
                "diversity": protection.diversity,
                name: value,
            }
            if changes["l"] and changes["diversity"] != "entropy":
                changes["l"] = float(math.ceil(changes["l"]))
            session.protect(**changes)

        return {
            "disabled": none,
            **widgets.bound(session.key(name), getattr(protection, name), store),
        }

    with st.container(horizontal=True):
        st.number_input(
            tr("l-diversity"),
            1.0,
            value=None,
            step=1.0,
            format="%g",
            placeholder=tr("Off"),
            help=said(GLOSSARY["l"]),
            **bound("l"),
        )
        st.selectbox(
            tr("Kind of diversity"),
            DIVERSITIES,
            format_func=lambda kind: said(_DIVERSITY_NAMES[kind]),
            placeholder=tr("Choose an option"),
            help=tr(
                "Distinct asks for l values. Entropy and recursive also ask that none dominates."
            ),
            **bound("diversity"),
        )
        if protection.diversity == "recursive":
            st.number_input(
                "c",
                0.01,
                step=1.0,
                format="%g",
                help=tr("The commonest value may be under c times the rare ones."),
                **bound("c"),
            )
        st.number_input(
            tr("t-closeness"),
            0.0,
            1.0,
            None,
            0.05,
            placeholder=tr("Off"),
            help=said(GLOSSARY["t"]),
            **bound("t"),
        )


def _priorities(session: TableSession) -> None:
    goal, quasi = session.goal, session.prepared.roles.quasi
    with st.container(horizontal=True):
        st.multiselect(
            tr("Pin at the level chosen below"),
            quasi,
            placeholder=tr("Choose options"),
            **widgets.bound(
                session.key("pins"),
                list(goal.pins),
                lambda names: session.aim(pins={n: session.levels[n] for n in names}),
            ),
        )
        st.selectbox(
            tr("Score"),
            METRICS,
            format_func=lambda metric: said(_METRIC_NAMES[metric]),
            placeholder=tr("Choose an option"),
            disabled=session.method == "local" or session.prepared.roles.predicted is not None,
            help=tr(
                "Loss counts how blurred the values are; discernibility how large the classes are."
            ),
            **widgets.bound(
                session.key("metric"), goal.metric, lambda metric: session.aim(metric=metric)
            ),
        )
        st.number_input(
            tr("Time limit (seconds)"),
            1.0,
            3600.0,
            step=10.0,
            format="%g",
            **widgets.bound(
                session.key("seconds"),
                goal.time_limit,
                lambda seconds: session.aim(time_limit=seconds),
            ),
        )
    st.multiselect(
        tr("Columns that matter more"),
        quasi,
        placeholder=tr("Choose options"),
        help=tr("Blurring a column costs its weight; the others weigh 1."),
        **widgets.bound(
            session.key("weighted"),
            [name for name, weight in goal.weights.items() if weight != 1],
            lambda names: session.aim(
                weights={n: max(goal.weights.get(n, 3.0), 1.5) for n in names}
            ),
        ),
    )
    with st.container(horizontal=True):
        for name in (name for name, weight in goal.weights.items() if weight != 1):
            st.number_input(
                markdown(tr("Weight of {name}", name=name)),
                step=1.0,
                format="%g",
                width=200,
                **widgets.bound(
                    session.key(f"weight:{name}"),
                    float(goal.weights[name]),
                    partial(_weigh, session, name),
                ),
            )


def _weigh(session: TableSession, name: str, weight: float) -> None:
    session.aim(weights={**session.goal.weights, name: max(weight, 0.01)})


def _recipe(session: TableSession) -> None:
    left, right = st.columns(2)
    file = left.file_uploader(
        tr("Treat this table like an earlier one: upload that release's recipe"),
        "json",
        key=session.key("recipe"),
    )
    if not file:
        return
    key = right.file_uploader(tr("And its key, if it has codes"), key=session.key("recipe key"))
    if st.button(tr("Apply the recipe")):
        with widgets.problems_shown():
            session.follow(file.getvalue(), key.getvalue() if key else None)
            st.rerun()
