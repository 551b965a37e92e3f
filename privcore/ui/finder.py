"""State the protection needed, and search for the best release."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from privcore.anonymity.lattice import METRICS
from privcore.anonymity.local import recode_locally
from privcore.anonymity.protection import DIVERSITIES
from privcore.anonymity.recipe import Recipe
from privcore.anonymity.search import search
from privcore.present import verdicts
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import readout, widgets
from privcore.ui.desk import Desk

_METHODS = {False: "Whole columns", True: "Only rows that need it"}


def find_best(desk: Desk) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            readout.target_k(desk)
            st.number_input(
                "Leave out at most (%)",
                0.0,
                100.0,
                step=1.0,
                format="%g",
                help="The suppression limit: the share of rows that the search may drop.",
                width=190,
                **widgets.bound(
                    desk.key("limit"),
                    round(100 * desk.protection.suppress, 6),
                    lambda p: desk.protect(suppress=round(p / 100, 8)),
                ),
            )
            st.segmented_control(
                "Coarsen",
                list(_METHODS),
                format_func=_METHODS.__getitem__,
                required=True,
                help="Global recoding gives each column one level, which is easy to analyse. "
                "Local recoding keeps more, but mixes levels within a column.",
                **widgets.bound(desk.key("method"), desk.local, partial(setattr, desk, "local")),
            )
            wanted = st.button("Find the best release", type="primary", icon=":material/search:")
        more = st.expander(
            "More rules, priorities and recipes", key="more", type="compact", on_change="rerun"
        )
        if more.open:
            with more:
                _sensitive_rules(desk)
                _priorities(desk)
                _recipe(desk)
        if wanted:
            with widgets.problems_shown(), widgets.progress("Searching…") as report:
                find = recode_locally if desk.local else search
                goal = replace(desk.goal, metric="loss") if desk.local else desk.goal
                desk.adopt(find(desk.study, desk.protection, goal, report))
                st.rerun()
        if desk.found is desk.outcome:
            summary = verdicts.search_summary(desk.outcome, by_recipe=desk.by_recipe)
            st.markdown(f":material/check_circle: {summary}")


def _sensitive_rules(desk: Desk) -> None:
    protection, none = desk.protection, not desk.study.roles.sensitive

    def bound(name: str) -> dict[str, Any]:
        def store(value: Any) -> None:
            changes: dict[str, Any] = {
                "l": protection.l,
                "diversity": protection.diversity,
                name: value,
            }
            if changes["l"] and changes["diversity"] != "entropy":
                changes["l"] = float(math.ceil(changes["l"]))
            desk.protect(**changes)

        return {"disabled": none, **widgets.bound(desk.key(name), getattr(protection, name), store)}

    with st.container(horizontal=True):
        st.number_input(
            "l-diversity",
            1.0,
            value=None,
            step=1.0,
            format="%g",
            placeholder="Off",
            help=GLOSSARY["l"],
            **bound("l"),
        )
        st.selectbox(
            "Kind of diversity",
            DIVERSITIES,
            help="Distinct asks for l values. Entropy and recursive also ask that none dominates.",
            **bound("diversity"),
        )
        if protection.diversity == "recursive":
            st.number_input(
                "c",
                0.01,
                step=1.0,
                format="%g",
                help="The commonest value may be under c times the rare ones.",
                **bound("c"),
            )
        st.number_input(
            "t-closeness", 0.0, 1.0, None, 0.05, placeholder="Off", help=GLOSSARY["t"], **bound("t")
        )


def _priorities(desk: Desk) -> None:
    goal, quasi = desk.goal, desk.study.roles.quasi
    with st.container(horizontal=True):
        st.multiselect(
            "Pin at the level chosen below",
            quasi,
            **widgets.bound(
                desk.key("pins"),
                list(goal.pins),
                lambda names: desk.aim(pins={n: desk.levels[n] for n in names}),
            ),
        )
        st.selectbox(
            "Score",
            METRICS,
            disabled=desk.local,
            help="Loss counts how blurred the values are; discernibility how large the classes "
            "are.",
            **widgets.bound(
                desk.key("metric"), goal.metric, lambda metric: desk.aim(metric=metric)
            ),
        )
        st.number_input(
            "Time limit (seconds)",
            1.0,
            3600.0,
            step=10.0,
            format="%g",
            **widgets.bound(
                desk.key("seconds"), goal.time_limit, lambda seconds: desk.aim(time_limit=seconds)
            ),
        )
    st.multiselect(
        "Columns that matter more",
        quasi,
        help="Blurring a column costs its weight; the others weigh 1.",
        **widgets.bound(
            desk.key("weighted"),
            [name for name, weight in goal.weights.items() if weight != 1],
            lambda names: desk.aim(weights={n: max(goal.weights.get(n, 3.0), 1.5) for n in names}),
        ),
    )
    with st.container(horizontal=True):
        for name in (name for name, weight in goal.weights.items() if weight != 1):
            st.number_input(
                markdown(f"Weight of {name}"),
                step=1.0,
                format="%g",
                width=200,
                **widgets.bound(
                    desk.key(f"weight:{name}"),
                    float(goal.weights[name]),
                    partial(_weigh, desk, name),
                ),
            )


def _weigh(desk: Desk, name: str, weight: float) -> None:
    desk.aim(weights={**desk.goal.weights, name: max(weight, 0.01)})


def _recipe(desk: Desk) -> None:
    file = st.file_uploader(
        "Treat this table like an earlier one: upload that release's recipe",
        "json",
        key=desk.key("recipe"),
    )
    if file and st.button("Apply the recipe"):
        with widgets.problems_shown():
            desk.follow(Recipe.from_json(file.getvalue()))
            st.rerun()
