import random
from collections import defaultdict
from itertools import combinations_with_replacement, pairwise

import pytest

from privcore import read_table
from privcore.anonymity.hierarchies.categories.definitions import definitions
from privcore.anonymity.hierarchies.categories.language import is_chinese
from privcore.anonymity.hierarchies.categories.levels import category_levels
from privcore.anonymity.hierarchies.categories.scales import scale_of
from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy
from privcore.tables.table import Column
from tests.tables_for_tests import ADULT, needs_reference_data

CENSUS_SCHOOLING = (
    "Preschool|1st-4th|5th-6th|7th-8th|9th|10th|11th|12th|HS-grad|Some-college|Assoc-voc|"
    "Assoc-acdm|Bachelors|Masters|Prof-school|Doctorate"
)


def column(name, text, **rows):
    """Ten rows of each value but those named, in falling order."""
    values = text.split("|")[::-1]
    return Column.of(name, [value for value in values for _ in range(rows.get(value, 10))])


def labels(source, value):
    return [level.label(value) for level in build_hierarchy(source).levels[1:-1]]


@pytest.mark.parametrize(
    ("name", "rising"),
    [
        ("education", CENSUS_SCHOOLING),
        ("Q1", "Less than 9th grade|9th to 12th grade, no diploma|GED|Some college, no degree|BSc"),
        ("education", "1. < HS Grad|2. HS Grad|3. Some College|4. College Grad|5. Advanced Degree"),
        ("education", "Uneducated|High School|College|Graduate|Post-Graduate|Doctorate"),
        ("qualification", "No qualifications|GCSEs|A-levels|HND|Degree|PhD"),
        ("学历", "高中以下|高中/中专|大学专科|本科（函授）|研究生|博士"),
        ("教育程度", "不識字|國小|國中|高中職|專科|大學|研究所"),
        ("grade", "PK|K|1|2|10"),
        ("年级", "六年级|初一|八年级|高三|大二|研一"),
        ("职称", "未定级|助教|讲师|副教授|教授"),
        ("Q2", "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree"),
        ("Q3", "非常不满意|不太满意|一般|比较满意|非常满意"),
        ("成绩", "不及格|及格|良好|优秀"),
        ("final grade", "F|C|B+|A-|A|A+"),
        ("staff", "1-5|6-25|26-100|100-500|More than 1000"),
        ("tenure", "Under 6 months|6-12 months|1 to less than 3 years|3+ years"),
        ("月收入", "3000元以下|3000-8000元|8001-1万元|1-2万|2万以上"),
        ("age", "0-35|35-55|55<="),
    ],
)
def test_values_are_put_in_order(name, rising):
    assert scale_of(column(name, rising)).steps == [[value] for value in rising.split("|")]


@pytest.mark.parametrize(
    ("name", "values", "first", "last", "label"),
    [
        ("education", CENSUS_SCHOOLING, 0, 7, "Less than high school"),
        ("education", CENSUS_SCHOOLING, 8, 11, "High school to academic associate degree"),
        ("education", CENSUS_SCHOOLING, 13, 15, "Master's or higher"),
        ("education", CENSUS_SCHOOLING, 8, 8, "HS-grad"),
        # Here college may end in a degree, so the label must not deny one.
        ("education", "High School|College|Graduate", 0, 1, "High school or college"),
        ("学历", "初中|高中|中专|大专|本科", 1, 2, "高中至大专"),
        ("学历", "初中|高中|中专|大专|本科", 1, 1, "高中或中专"),
        ("学历", "大专|本科|研究生|硕士|博士", 2, 2, "研究生"),
        ("學歷", "國中|專科|大學|碩士", 1, 3, "大專及以上"),
        ("age", "[40-50)|[50-60)|[60-70)|[70-80)", 1, 3, "50–79"),
        ("weight", "[40-50)|[50-60)|[60-70)|[70-80)", 1, 3, "50 to under 80"),
        ("age", "Under 18|18 to 24|25 to 64|65+", 2, 3, "25 or older"),
        ("pay", "<$10,000|$10,000-$14,999|$15,000-$24,999|$25,000+", 1, 2, "$10,000–$24,999"),
        ("pay", "<=50K|50K-80K|>80K", 0, 1, "80K or less"),
        ("pay", "0-9 USD|10-19 USD|20-29 USD", 0, 1, "0–19 USD"),
        ("年收入", "1万以下|1-2万|2-5万|5万以上", 1, 2, "1–5万"),
        ("年龄", "18-24岁|25-59岁|60岁以上", 1, 2, "25岁及以上"),
    ],
)
def test_a_run_is_named_truthfully(name, values, first, last, label):
    assert scale_of(column(name, values)).label(first, last) == label


@pytest.mark.parametrize(
    ("name", "values", "stranger"),
    [
        ("education", "High school|Bachelor's|Master's", "Master's (incomplete)"),
        ("education", "High school|Bachelor's|Master's", "No degree"),
        ("学历", "高中|大专|本科", "非本科"),
        ("distance", "<1 km|1-5 km|>5 km", "500 m"),
        ("band", "Band 5|Band 6|Band 7", "Band 8a"),
        ("age", "18-24|25-39|40+", "Not yet 18"),
        ("visits", "1-2 a week|3-4 a week|5-6 a week", "7-9 a month"),
    ],
)
def test_a_doubtful_value_joins_no_step(name, values, stranger):
    source = column(name, f"{values}|{stranger}")
    assert scale_of(source).steps == [[value] for value in values.split("|")]
    assert set(labels(source, stranger)) == {stranger}


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("status", "Widowed|Divorced|Never married|Married", ["Formerly married", "Not married"]),
        ("marital", "Married-civ-spouse|Married-AF-spouse|Never-married", ["Married"]),
        ("marital", "D|W|S|M", ["Formerly married", "Not married"]),
        ("婚姻", "未婚|离异|丧偶|已婚", ["未婚", "单身"]),
        ("race", "Non-Hispanic White|White, not Hispanic or Latino|Hispanic", ["White"]),
        ("民族", "回|壮族|汉族", ["少数民族"]),
        ("workclass", "Self-emp-inc|Self-emp-not-inc|Private", ["Self-employed"]),
        ("job", "Sales manager|Director of nursing|Sales assistant", ["Managers"]),
        ("job", "Adm-clerical|Assistant to the director|Typist|Welder", ["Clerical workers"]),
        ("job", "Retired teacher|Pensioner|Teacher", ["Retired"]),
        ("职业", "外科医生|小学教师|出租车司机", ["专业技术人员"]),
        ("行业", "金融业|教育|汽车制造业", ["服务业"]),
        ("major", "Art history|Philosophy|Physics", ["Humanities"]),
        ("sex", "M|male|Man|F", ["Male"]),
        (
            "year",
            "Year 7|Year 8|Year 10|Year 11|Year 12",
            ["Year 7 or Year 8", "Year 7 to Year 11"],
        ),
        ("age", "18 to 24|25 to 34|35 to 44|45 to 54", ["18–34"]),
    ],
)
def test_the_first_value_rises_through_its_groups(name, values, expected):
    assert labels(column(name, values), values.split("|")[0]) == expected


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("colour", "White|Black|Red|Blue|Silver"),
        ("status", "M|S|D|W|X"),
        ("nationality", "Chinese|Japanese|Irish|Polish|Indian"),
        ("class", "3-12|4-11|1-9|2-10|5-8"),
        ("surname", "Baker|Cook|Smith|Jones|Mason"),
    ],
)
def test_lookalikes_get_no_groups(name, values):
    assert category_levels(column(name, values)) == []


def test_numbers_and_postcodes_keep_their_own_levels():
    ages = Column.of("age", [*map(str, range(18, 90)), "90+"])
    assert labels(ages, "37") == ["35–39", "30–39", "20–39"]
    assert scale_of(column("grade", "1|2|3|4")) is None
    assert labels(column("zip", "100-200|300-400|500-600"), "100-200")[0] == "100-20*"


def test_unknown_values_pool_rare_ones_first():
    values = "Married|Single|Divorced|Widowed|Engaged|Dating|Complicated|Refused|"
    common = dict.fromkeys(("Married", "Single", "Divorced", "Widowed", "Engaged"), 300)
    source = column("marital status", values, **common, Refused=100)
    assert labels(source, "Engaged") == ["Engaged", "Other"]
    assert labels(source, "Dating") == ["Other (rare)", "Other"]
    assert labels(source, "") == ["Not stated", "Not stated"]


def test_an_answer_that_admits_others_is_in_no_group():
    source = column("race", "Asian/Other|Asian|Chinese|White")
    assert set(labels(source, "Asian/Other")) == {"Asian/Other"}


def test_a_pool_says_what_it_leaves_out_only_if_that_is_sure():
    assert labels(column("unit", "Sales|Depot|Annex", Sales=900), "Depot") == ["Other than Sales"]
    assert labels(column("unit", "Sales|Depot|SALES", Sales=900), "Depot") == ["Depot / SALES"]
    assert labels(column("unit", "Sales|Depot|", Sales=900), "Depot") == ["Other (rare)"]
    departments = column("科室", "内科|外科|儿科|眼科|骨科", 内科=900, 外科=900, 儿科=900)
    assert labels(departments, "眼科") == ["眼科 / 骨科"]
    departments = column("科室", "内科|外科|儿科|眼科|", 内科=900, 外科=900, 儿科=900)
    assert labels(departments, "眼科") == ["其他（少见）"]


def test_the_values_decide_the_language_and_else_the_header():
    assert is_chinese(column("edu", "本科|大专|N/A"))
    assert is_chinese(column("年龄", "18-24|25-34"))
    assert not is_chinese(column("性别", "Male|Female"))


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_each_level_of_cuts_lies_within_the_one_before(language):
    for definition in definitions(language):
        assert all(set(finer) > set(coarser) for finer, coarser in pairwise(definition.cuts))


def random_column(seed):
    chance = random.Random(seed)
    definition = chance.choice(definitions(chance.choice(["english", "chinese"])))
    pool = list(definition.terms)
    if seed % 4 == 0:
        edges = sorted(chance.sample(range(100), 12))
        pool = [f"{low}-{high - chance.randint(0, 1)}" for low, high in pairwise(edges)]
        pool += [f"{edges[-1]}+", f"<{edges[0]}", str(edges[3])]
    values = chance.sample(pool, chance.randint(2, min(len(pool), 20)))
    values += chance.sample(
        ["", "Other", "Other (rare)", "其他", "n/a", "zzz"], chance.randint(0, 4)
    )
    cells = [value for value in values for _ in range(chance.choice([1, 3, 20, 200]))]
    return Column.of(min(definition.headers), cells)


def test_levels_nest_and_no_group_skips_a_step():
    scales = 0
    for seed in range(600):
        source = random_column(seed)
        levels, scale = category_levels(source), scale_of(source)
        assert len(levels) <= 4
        before = {value: value for value in source.values}
        for level in levels:
            assert level.labels.keys() == before.keys()
            pairs = {(before[value], label) for value, label in level.labels.items()}
            assert 1 < len(set(level.labels.values())) < len(pairs) == len(set(before.values()))
            before = level.labels
        if not scale:
            continue
        scales += 1
        step_of = {value: n for n, step in enumerate(scale.steps) for value in step}
        for level in levels:
            groups = defaultdict(set)
            for value, label in level.labels.items():
                groups[label].add(step_of.get(value))
            for steps in groups.values():
                assert steps == {None} or steps == set(range(min(steps), max(steps) + 1))
        runs = list(combinations_with_replacement(range(len(scale.steps)), 2))
        assert len({scale.label(*run) for run in runs}) == len(runs)
    assert scales > 250


@needs_reference_data
def test_adult_needs_no_pool_for_schooling_or_marital_status():
    table = read_table(ADULT / "adult.csv")
    assert scale_of(table["education"]).steps == [[v] for v in CENSUS_SCHOOLING.split("|")]
    for name in ("education", "marital-status"):
        for level in category_levels(table[name]):
            assert not any("Other" in label for label in level.labels.values())
