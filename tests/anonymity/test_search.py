import csv
import json
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privcore import BadInput, Refused, anonymize, read_table
from tests.anonymity import naive
from tests.tables_for_tests import ADULT, SERVICE_RECORDS, frame, needs_reference_data


@settings(max_examples=250)
@given(naive.cases(), st.sampled_from(["loss", "discernibility"]), st.booleans(), st.booleans())
def test_the_search_agrees_with_brute_force(case, metric, pinned, weighted):
    pins = {"qa": 1} if pinned else {}
    weights = {name: 1 + 3 * n * weighted for n, name in enumerate(case.trees)}
    nodes = [node for node in case.nodes() if pins.items() <= node.items()]
    feasible = [scores[metric] for node in nodes if (scores := case.scores(node, weights))]
    with tempfile.TemporaryDirectory() as folder:
        arguments = (
            case.arguments(Path(folder)) | case.rules | {"metric": metric, "weights": weights}
        )
        arguments["generalize"] = {name: str(level) for name, level in pins.items()}
        if not feasible:
            with pytest.raises(Refused):
                anonymize(**arguments)
            return
        found = anonymize(**arguments)
    assert found.proven_optimal
    assert case.scores(found.levels, weights)[metric] == pytest.approx(min(feasible), abs=1e-9)
    assert case.scores(found.levels) == pytest.approx(
        {"loss": found.loss, "discernibility": found.discernibility}
    )


@settings(max_examples=250)
@given(naive.cases(), st.sampled_from(["global", "local"]), st.booleans())
def test_a_recount_of_the_written_file_meets_the_rules(case, method, pinned):
    pins = {"qa": 0} if pinned else {}
    with tempfile.TemporaryDirectory() as folder:
        arguments = case.arguments(Path(folder)) | {
            "generalize": {n: str(level) for n, level in pins.items()}
        }
        try:
            release = anonymize(**arguments, **case.rules, method=method)
        except Refused:
            assert not any(
                case.scores(node) for node in case.nodes() if pins.items() <= node.items()
            )
            return
        release.save(Path(folder, "out.csv"))
        with Path(folder, "out.csv").open(encoding="utf-8-sig", newline="") as file:
            written = list(csv.DictReader(file))
    source = {row["tag"]: row for row in case.rows}
    assert (
        len({row["tag"] for row in written})
        == len(written)
        == len(source) - release.suppressed_rows
    )
    assert release.suppressed_rows <= case.rules["suppress"] * len(source) + 1e-9
    for row in written:
        original = source[row["tag"]]
        assert "who" not in row
        assert all(row[name] in tree[original[name]] for name, tree in case.trees.items())
        assert all(row[name] == original[name] for name in [*naive.SENSITIVE, *pins])
        row["who"] = original.get("who")
    for members in naive.classes(written, case.trees):
        assert naive.passes(members, case.rows, case.rules, case.sensitive, case.person)


@pytest.fixture(scope="module")
def adult():
    return read_table(ADULT / "adult.csv")


@needs_reference_data
@pytest.mark.parametrize("line", range(28))
def test_arx_optima_are_reproduced(adult, line):
    best = json.loads((ADULT / "optima.jsonl").read_text().splitlines()[line])
    kind, *numbers = best["model"].split(":")
    numbers = [float(number) for number in numbers]
    rules = dict(
        zip(
            {"t": ["t"], "recursive": ["c", "l"], "none": []}.get(kind, ["l"]), numbers, strict=True
        )
    )
    found = anonymize(
        adult,
        quasi=best["quasi_identifiers"],
        sensitive=[best["sensitive"]] if best["sensitive"] else [],
        hierarchies=ADULT / "hierarchies",
        k=best["k"],
        suppress=best["suppression_limit"],
        metric=best["optimized"],
        diversity=kind if "l" in rules else "distinct",
        **rules,
    )
    assert [found.levels[name] for name in best["quasi_identifiers"]] == best["levels"]
    assert (found.suppressed_rows, found.audit.classes, found.discernibility) == (
        best["suppressed_rows"],
        best["classes"],
        best["discernibility"],
    )
    assert found.loss == pytest.approx(best["loss"], abs=1e-9)
    assert found.proven_optimal


@needs_reference_data
def test_local_recoding_of_adult_keeps_more_than_arx(adult):
    found = anonymize(adult, k=5, suppress=0.05, method="local", hierarchies=ADULT / "hierarchies")
    assert (found.suppressed_rows, found.levels, found.audit.k) == (0, None, 5)
    assert found.loss <= 0.051


def test_local_recoding_keeps_more_than_global():
    losses = [anonymize(SERVICE_RECORDS, k=5, method=method).loss for method in ("local", "global")]
    assert losses[0] < losses[1] / 1.5


@pytest.mark.parametrize("method", ["global", "local"])
def test_when_time_runs_out_the_best_so_far_is_not_called_optimal(monkeypatch, method):
    ticks = count()
    monkeypatch.setattr("privcore.anonymity.search.lattice.monotonic", lambda: next(ticks) / 10)
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(300, 40))).add_prefix("q")
    reports = []
    found = anonymize(
        table, quasi=list(table), k=3, method=method, time_limit=8, progress=reports.append
    )
    assert (found.proven_optimal, found.audit.k >= 3, found.loss < 1) == (False, True, True)
    assert reports


def test_a_constant_column_stays_exact():
    assert anonymize(frame(sex="F M", city="Leeds Leeds"), k=2).levels == {"sex": 1, "city": 0}


@pytest.mark.parametrize("method", ["global", "local"])
@pytest.mark.parametrize(
    ("rules", "cure"),
    [
        ({"k": 5, "suppress": 1}, "only 4 rows: lower k"),
        ({"k": 2, "l": 3}, "disease has only 2 known values"),
        ({"k": 4, "l": 2, "diversity": "entropy"}, "reaches only l = 1.75"),
        ({"k": 4, "l": 2, "diversity": "recursive", "c": 2}, "raise c above 3"),
        ({"k": 2, "generalize": {"sex": "0"}}, "unpin sex, or allow 25% of rows"),
    ],
)
def test_a_refusal_says_what_to_relax(rules, cure, method):
    with pytest.raises(Refused, match=cure):
        anonymize(frame(sex="F F F M", disease="flu flu flu hiv"), method=method, **rules)


@pytest.mark.parametrize(
    "rules",
    [
        {"k": 0},
        {"k": 2.5},
        {"suppress": 5},
        {"suppress": float("nan")},
        {"l": 1.5},
        {"t": -1},
        {"l": 2, "quasi": ["sex"]},
        {"weights": {"sex": 0}},
        {"weights": {"disease": 2}},
    ],
)
def test_senseless_rules_are_bad_input(rules):
    with pytest.raises(BadInput):
        anonymize(frame(sex="F F", disease="flu hiv"), **{"k": 2} | rules)
