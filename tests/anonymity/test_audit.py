from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from privcore import BadInput, audit, read_table
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.attacks import infer, risk_drivers, riskiest_rows, uniform_classes
from privcore.anonymity.risk.population import estimate_uniques
from privcore.anonymity.risk.protection import Protection
from privcore.api.sources import prepare
from privcore.present.anonymity_text import table_verdict
from tests.anonymity import naive
from tests.tables_for_tests import ADULT, SERVICE_RECORDS, frame, needs_reference_data


def outcome_of(table, k=2, **columns):
    return GeneralizedTable(*prepare(table, columns), Protection(k=k))


@given(naive.cases())
def test_the_audit_agrees_with_a_naive_count(case):
    found = audit(
        pd.DataFrame(case.rows),
        quasi=list(case.trees),
        sensitive=case.sensitive,
        person=case.person,
    )
    classes = naive.classes(case.rows, case.trees)
    sizes = [naive.size(members, case.person) for members in classes for _ in members]
    assert (found.rows, found.classes, found.k) == (len(sizes), len(classes), min(sizes))
    assert (found.unique_rows, found.rows_at_risk) == (
        sizes.count(1),
        sum(size < 5 for size in sizes),
    )
    released = Counter(
        tuple(row[name].strip() for name, role in found.roles.items() if role != "identifier")
        for row in case.rows
    )
    assert found.unique_rows_all_columns == list(released.values()).count(1)
    assert found.average_risk == pytest.approx(np.mean([1 / size for size in sizes]))
    pairs = [(members, column) for members in classes for column in case.sensitive]
    assert found.l == min(len(naive.known(*pair)) for pair in pairs)
    assert found.t == pytest.approx(float(max(naive.distance(m, case.rows, c) for m, c in pairs)))


@pytest.mark.parametrize(
    ("generalize", "expected"),
    [
        ({}, (178, 159, 1)),
        ({"age": "band:20", "postcode": "prefix:2"}, (18, 0, 4)),
        ({"age": "band:5", "postcode": "prefix:2"}, (64, 16, 1)),
    ],
)
def test_service_records(generalize, expected):
    found = audit(SERVICE_RECORDS, generalize=generalize)
    assert (found.classes, found.unique_rows, found.k) == expected


@needs_reference_data
def test_adult_with_suggested_roles():
    generalized = outcome_of(ADULT / "adult.csv", k=5)
    found = generalized.audit
    assert (found.rows, found.classes, found.unique_rows, found.rows_at_risk, found.l) == (
        30162,
        18109,
        14021,
        21977,
        1,
    )
    assert (found.average_risk, found.t) == pytest.approx((0.6003912, 0.7510775), abs=1e-7)
    estimate = estimate_uniques(generalized.classes.sizes, 100 * 30162)
    assert (estimate.zayatz, estimate.pitman) == pytest.approx((0.223548, 0.119879), abs=1e-6)


def test_population_estimates_track_a_simulated_population():
    draw = np.random.default_rng(0)
    population = draw.zipf(1.4, 200_000)
    truth = (
        (np.unique(population, return_counts=True)[1] == 1).mean() * len(set(population)) / 200_000
    )
    sizes = np.unique(population[:20_000], return_counts=True)[1]
    assert estimate_uniques(sizes, 200_000).pitman == pytest.approx(truth, rel=0.1)
    assert estimate_uniques(sizes, 20_000).zayatz == (sizes == 1).sum() / 20_000
    with pytest.raises(BadInput, match="20,000"):
        estimate_uniques(sizes, 5)


def test_a_blank_postcode_is_a_class_of_its_own():
    found = audit(pd.DataFrame({"postcode": ["02139", "02139", None]}))
    assert (found.k, found.unique_rows) == (1, 1)


@pytest.mark.parametrize("other", ["_", "n/a", "FLU", "不详"])
def test_blanks_and_other_spellings_add_no_diversity(other):
    assert audit(frame(sex="F F F", disease=f"flu flu {other}")).l == 1


def test_row_order_and_the_index_change_nothing():
    table = read_table(SERVICE_RECORDS).to_pandas()[50:]
    expected = audit(table.reset_index(drop=True))
    for other in (table.sample(frac=1, random_state=1), table.sort_values("service")):
        found = audit(other)
        assert (found.classes, found.l, found.t) == (
            expected.classes,
            expected.l,
            pytest.approx(expected.t),
        )


def test_one_person_on_several_rows():
    visits = frame(patient_id="a1 a1 A1 b2 b2", sex="F F F F F")
    by_rows, by_people = audit(visits, by_rows=True), audit(visits, person="patient_id")
    assert (by_rows.k, by_people.k) == (5, 2)
    assert "Rows are not people: patient_id" in by_rows.warnings[0]
    assert by_people.warnings == ()
    assert (audit(visits).person, audit(visits).k) == ("patient_id", 2)


def test_unused_categories_and_a_constant_column():
    table = pd.DataFrame({"sex": pd.Categorical(["F", "F"], ["F", "M"]), "city": "Leeds"})
    assert (audit(table).classes, audit(table).k) == (1, 2)


def test_no_rows_is_named():
    with pytest.raises(BadInput, match="no rows"):
        audit(pd.DataFrame({"age": []}))


def test_forty_quasi_identifiers_give_exact_classes():
    # 16^40 overflows 64 bits, and the last 16 rows differ in the first column alone.
    rows = [[n] * 40 for n in range(16)] + [[n] + [15 - (n == 15)] * 39 for n in range(16)]
    table = pd.DataFrame(rows, columns=[f"q{n}" for n in range(40)])
    assert audit(table, quasi=list(table)).classes == len(set(map(tuple, rows))) == 32


def test_a_diagnosis_code_is_not_an_amount():
    table = frame(sex="F F M M M M", icd="250 250 100 249 251 999")
    assert audit(table).t == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("table", "columns", "doubt"),
    [
        (frame(patient_id="a1 a1 b2 b2", sex="F F F F"), {"by_rows": True}, "rows and not people"),
        (frame(name="Ann Bea", sex="F F"), {}, "still identifies people by name"),
        (frame(name="Ann Bea", sex="F F"), {"keep": ["name"]}, "may still identify"),
        (frame(sex="F F", disease="flu flu"), {}, "known values of disease are all the same"),
        (frame(disease="flu hiv"), {}, "Nothing was checked"),
    ],
)
def test_reaching_k_is_not_called_safe_while_there_is_doubt(table, columns, doubt):
    verdict = table_verdict(outcome_of(table, confirm_roles=True, **columns))
    assert verdict.tone == "caution"
    assert doubt in verdict + verdict.detail


def test_the_verdict_names_people_and_columns():
    verdict = table_verdict(outcome_of(SERVICE_RECORDS))
    assert verdict == "159 of 200 people can be picked out by age, postcode and sex."
    safe = frame(sex="F F", disease="flu hiv")
    assert table_verdict(outcome_of(safe, confirm_roles=True)).tone == "met"
    assert table_verdict(outcome_of(safe)).tone == "caution"


def test_ordinary_columns_that_would_single_people_out_are_named():
    (warning,) = audit(frame(sex="F F F", pet="cat dog dog")).warnings
    assert "pet" in warning
    assert "1 row" in warning


PATIENTS = frame(age="31 35 38 52 57 71", sex="F F F M M M", disease="flu flu _ hiv flu gout")


def test_where_the_risk_lies():
    generalized = outcome_of(PATIENTS, generalize={"age": "band:10"})
    assert [(s.column, s.unique_rows) for s in risk_drivers(generalized.prepared, 2)] == [
        ("age", 6),
        ("sex", 6),
    ]
    rows, sizes = riskiest_rows(generalized, 3)
    assert (rows.tolist(), sizes.tolist()) == ([5, 3, 4], [1, 2, 2])
    found = [(c.labels["age"], c.size, c.value) for c in uniform_classes(generalized)]
    assert found == [("30–39", 3, "flu"), ("70–79", 1, "gout")]


def test_a_neighbour_matches_on_labels_and_rules_values_out():
    generalized = outcome_of(PATIENTS, generalize={"age": "band:10"})
    assert infer(generalized, {"age": "55"}, {}).rows == 2
    assert infer(generalized, {"age": "55"}, {"disease": ["flu"]}).values == {
        "disease": [("hiv", 1)]
    }
    assert infer(generalized, {"age": "55", "sex": "F"}, {}).rows == 0
