import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from privcore import BadInput
from privcore.anonymity.hierarchies.default_hierarchies import (
    build_hierarchy,
    choose_level,
)
from privcore.anonymity.hierarchies.editing import edited
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.hierarchy_files import (
    column_for_file,
    load_hierarchy,
    save_hierarchy,
)
from privcore.anonymity.hierarchies.levels import Cuts, Exact, Hidden
from privcore.tables.table import Column
from privcore.tables.words.lexicon import Kind


def default_levels(name, *values):
    hierarchy = build_hierarchy(Column.of(name, values))
    return [hierarchy.label(values[0], level) for level in range(hierarchy.top + 1)]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (("age", "37", "10", "n/a"), ["37", "35–39", "30–39", "20–39", "*"]),
        (("age", "10", "9"), ["10", "10–14", "10–19", "0–19", "*"]),
        (("年龄", "37岁", "8岁"), ["37岁", "35–39岁", "30–39岁", "20–39岁", "*"]),
        (("zip", "02139", "10001"), ["02139", "0213*", "021**", "02***", "0****", "*"]),
        (("dob", "1987-03-05", "1990-01-02"), ["1987-03-05", "1987-03", "1987", "1980–1989", "*"]),
        (("dob", "03/05/1987", "01/02/1990"), ["03/05/1987", "1987", "1980–1989", "*"]),
        (("lat", "-31.25", "40.07"), ["-31.25", "[-31.3, -31.2)", "[-32, -31)", "*"]),
        (
            ("birth year", "1987", "1950", "1999"),
            ["1987", "1985–1989", "1980–1989", "1980–1999", "*"],
        ),
        (("job", "judge", "vet", *["clerk"] * 30), ["judge", "Professionals", "*"]),
        (("sex", "F", "M"), ["F", "*"]),
        (("level", "4", "1", "5"), ["4", "3–4", "≥3", "*"]),
        (("own", *["Yes"] * 20, *["NA"] * 12, *["No"] * 80), ["Yes", "Yes / NA", "*"]),
    ],
)
def test_levels_suit_the_kind_of_column(column, expected):
    assert default_levels(*column) == expected


def contains(label, number):
    if label[0] in "<≥":
        return (number < Decimal(label[1:])) == (label[0] == "<")
    low, high = map(Decimal, re.findall(r"-?[\d.]+", label))
    return low <= number < high if label.endswith(")") else low <= number <= high


@given(
    st.integers(0, 3).flatmap(
        lambda places: st.lists(st.decimals(-5000, 5000, places=places), min_size=3)
    ),
    st.sampled_from([Kind.AGE, Kind.NUMBER, Kind.COORDINATE]),
)
def test_every_band_contains_its_values_and_nests_in_the_next(numbers, kind):
    hierarchy = build_hierarchy(Column.of("x", [f"{n:f}" for n in numbers]), kind)
    for level in range(1, hierarchy.top):
        labels = hierarchy.labels(level)
        assert all(map(contains, labels, map(Decimal, hierarchy.leaves)))
        assert len(set(zip(labels, hierarchy.labels(level + 1), strict=True))) == len(set(labels))


JOBS = Column.of("job", ["nurse", "vet", "clerk", ""])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ([{"vet": "office"}, {}], ["care health", "office desk", "office desk"]),
        ([{}, {"vet": "desk"}], ["care desk", "care desk", "office desk"]),
        ([{"vet": " animals "}, {}], ["care health", "animals health", "office desk"]),
        ([{"vet": ""}, {"clerk": ""}], ["care health", "vet health", "office office"]),
    ],
)
def test_an_edited_hierarchy_is_still_a_tree(typed, expected):
    tree = load_hierarchy(JOBS, b"nurse;care;health;*\nvet;care;health;*\nclerk;office;desk;*")
    own = edited(tree, typed)
    assert [f"{own.label(job, 1)} {own.label(job, 2)}" for job in JOBS.values[:3]] == expected


def test_drawn_ranges_contain_their_values():
    cuts = Cuts(tuple(map(Decimal, (-5, 3, 4, 10))), unit="岁")
    labels = [cuts.label(value) for value in ("-6", "-5", "3", "9岁", "9.5", "10", "n/a")]
    assert labels == ["<-5岁", "[-5, 2]岁", "3岁", "4–9岁", "[4, 10)岁", "≥10岁", None]


def test_a_hierarchy_file_loads_and_saves():
    grouped = edited(Hierarchy(JOBS, (Exact(), Hidden())), [{"nurse": "care", "vet": "care"}])
    assert save_hierarchy(grouped) == b"\xef\xbb\xbf;;*\nclerk;clerk;*\nnurse;care;*\nvet;care;*\n"
    loaded = load_hierarchy(JOBS, save_hierarchy(grouped))
    assert loaded.labels(1) == ["care", "care", "clerk", ""]


@pytest.mark.parametrize(
    "data",
    [
        b"nurse;care;*\nvet;care;*\nclerk;desk;*\njudge;desk;*",
        b"\xef\xbb\xbfnurse, care, ANY,\r\nvet, care, ANY,\r\n\r\n"
        b"clerk,desk,ANY,\r\njudge,desk,ANY,\r\n",
        "nurse\tcare\nvet\tcare\nclerk\tdesk\njudge\tdesk\n".encode("utf-16"),
    ],
)
def test_loss_counts_leaves_that_the_table_lacks(data):
    hierarchy = load_hierarchy(JOBS, data)
    assert hierarchy.top == 2
    assert hierarchy.recoding(1).loss.tolist() == [0.25, 0.25, 0.25, 0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"nurse;care;*\nclerk;desk;*", '"job" lacks "vet"'),
        (b"nurse;care;*\nvet;*", "Row 2 has 2 levels"),
        (b"nurse;care;a;*\nvet;care;b;*\nclerk;desk;a;*", '"care" is under both'),
        (b"nurse;care;*\nnurse;desk;*", "two different rows"),
        (b"", "empty"),
    ],
)
def test_a_faulty_hierarchy_is_explained(data, message):
    with pytest.raises(BadInput, match=message):
        load_hierarchy(JOBS, data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030", "cp950"])
def test_a_chinese_hierarchy_loads(encoding):
    text = "文盲;初等;*\r\n初中;中等;*\r\n高中;中等;*\r\n"
    loaded = load_hierarchy(Column.of("学历", ["文盲", "高中"]), text.encode(encoding))
    assert loaded.labels(1) == ["初等", "中等", "中等"]


def test_two_short_rows_are_not_taken_for_utf16():
    sex = Column.of("sex", ["男", "女"])
    assert load_hierarchy(sex, "男;*\n女;*\n".encode()).top == 1


def test_a_hierarchy_that_may_be_misread_names_the_cure():
    with pytest.raises(BadInput, match="CSV UTF-8"):
        load_hierarchy(JOBS, "infirmière;santé;*\nvet;santé;*\n".encode("cp1252"))


def test_files_are_matched_to_the_longest_column_name():
    names = ["age", "mother_age"]
    assert column_for_file("adult_hierarchy_age.csv", names) == "age"
    assert column_for_file("x_mother_age.csv", names) == "mother_age"
    assert column_for_file("wage.csv", names) is None


@pytest.mark.parametrize(
    "spec", ["band:0", "band:x", "prefix:0", "level:9", "blur", "band:10", "date:year"]
)
def test_a_level_that_does_not_fit_is_refused(spec):
    with pytest.raises(BadInput, match="level"):
        choose_level(build_hierarchy(JOBS), spec)
