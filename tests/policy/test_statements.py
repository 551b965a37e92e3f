from pathlib import Path

import pytest

from privcore import BadInput
from privcore.policy.analysis import analyze
from privcore.policy.extract.english import clauses, patterns
from privcore.policy.extract.english.pipeline import RECOGNIZER, parse
from privcore.policy.mining import grow, pairs_in
from privcore.policy.ontology.graph import core_edges, mined_edges, shipped
from privcore.policy.ontology.terms import Label, lexicon
from tests.policy.reading import expected, outcome, reviewed, stated, table


def cases(*names):
    return [
        case
        for name in names
        for case in table(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    ]


@pytest.mark.parametrize(
    ("text", "statements"), cases("constructions-en.txt", "constructions-zh.txt")
)
def test_constructions_and_their_near_misses(text, statements):
    assert stated(text) == expected(statements)


@pytest.mark.parametrize(("text", "finding"), cases("findings.txt"))
def test_rules_and_their_near_misses(text, finding):
    assert outcome(text) == (finding or None)


@pytest.mark.parametrize(
    ("text", "near_miss"),
    [
        ("travel data, such as your age", "travel data, such as we need, and your age"),
        ("such travel data as your age", "travel data as well as your age"),
        ("your age and other travel data", "your age and travel data"),
        ("travel data, including your age", "travel data, not including your age"),
        ("travel data, especially your age", "travel data and your age"),
        ("travel data, e.g., your age", "travel data from partners, e.g., advertisers"),
        ("travel data (i.e., your age)", "travel data (see below) and your age"),
        ("travel data, for example your age", "travel data for your age"),
        ("travel data, which may include your age", "travel data, which does not include your age"),
    ],
)
def test_the_nine_patterns(text, near_miss):
    edge = (Label.DATA, "age", "travel information")
    assert edge in pairs_in(f"We collect {text}.")
    assert edge not in pairs_in(f"We collect {near_miss}.")


@pytest.mark.parametrize(
    "text",
    [
        "出行数据，包括年龄、性别",
        "出行数据，例如年龄",
        "出行数据（如年龄）",
        "出行数据，即年龄",
        "年龄、性别等出行数据",
    ],
)
def test_chinese_definitions(text):
    assert (Label.DATA, "age", "出行数据") in pairs_in(f"我们会收集您的{text}。")
    assert not pairs_in("我们会收集您的出行数据和年龄。")


@pytest.mark.parametrize(
    ("text", "excluding"),
    [
        (
            "Travel data includes:\n- Your age\n- Your name",
            "Travel data does not include:\n- Your age\n- Your name",
        ),
        ("出行数据包括：\n1. 年龄\n2. 姓名", "出行数据不包括：\n1. 年龄\n2. 姓名"),
    ],
)
def test_a_list_of_what_a_term_excludes_defines_nothing(text, excluding):
    assert "age" in {narrower for _, narrower, _ in pairs_in(text)}
    assert not pairs_in(excluding)


def test_what_is_kept_beside_a_statement():
    text = "Hello. We do not share children's names with sponsors for marketing unless you consent."
    (statement,) = reviewed(text).to_dict()["statements"]
    assert text[statement["start"] : statement["end"]] == statement["sentence"] == text[7:]
    kept = [statement[key] for key in ("verb", "purpose", "audience", "condition", "entity_text")]
    assert kept == ["share", "for marketing", "children", "unless you consent", "sponsors"]


def test_adding_a_sentence_adds_a_pattern(tmp_path, monkeypatch):
    text = "We check against your location."
    assert stated(text) == set()
    (tmp_path / "patterns.txt").write_text("[We](actor) *check* against [your name](data).")
    monkeypatch.setattr(clauses, "patterns", lambda: patterns.patterns(tmp_path / "patterns.txt"))
    assert stated(text) == {"collect geographic location"}


def test_the_recognizer_tags_terms_that_the_lexicon_lacks():
    unknown = {"shoe size": "DATA", "frequent flyer status": "DATA", "favourite colour": "DATA"}
    (doc,) = parse(["We collect your name, shoe size, frequent flyer status and favourite colour."])
    assert not any(lexicon(Label.DATA).term(term).known for term in unknown)
    assert len(unknown.items() & {(entity.text, entity.label_) for entity in doc.ents}) >= 2
    assert sum(path.stat().st_size for path in RECOGNIZER.rglob("*")) < 10_000_000


@pytest.mark.parametrize("label", [Label.DATA, Label.ENTITY])
def test_shipped_ontologies_have_no_cycle_and_no_loose_end(label):
    edges = [*core_edges(label), *mined_edges(label)]
    assert len(list(shipped(label))) == len(edges) > len(list(core_edges(label)))
    assert all(
        {"information", "anyone"} & shipped(label).ancestors(e.narrower).keys() for e in edges
    )


def test_mining_takes_no_claim_that_data_is_non_personal():
    support = {(Label.DATA, "hashed information", "non-personal information"): 50}
    assert list(grow(Label.DATA, support, 3)) == []


def test_mining_reaches_a_fixed_point_from_the_seeds():
    pairs = {
        ("a", "b"): 5,
        ("b", "health information"): 5,
        ("b", "a"): 4,
        ("c", "stray"): 9,
        ("d", "b"): 1,
        ("age", "b"): 9,
    }
    named = {letter: f"{letter} score" for letter in "abcd"}
    support = {(Label.DATA, *(named.get(t, t) for t in pair)): n for pair, n in pairs.items()}
    assert list(grow(Label.DATA, support, 2)) == [
        ("b score", "health information", 5),
        ("a score", "b score", 5),
    ]


def test_a_reviewer_changes_one_analysis_only():
    analysis = analyze("We collect your gender. We do not collect personal information.")
    edited = analysis.with_edge(Label.DATA, "gender", "personal information")
    assert [finding.rule for finding in edited.findings] == ["C2"]
    assert edited.without_edge(edited.added[0]).findings == analysis.findings == []
    with pytest.raises(BadInput, match="circle"):
        edited.with_edge(Label.DATA, "personal information", "gender")


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("We collect your age. We do not sell, as a rule of the house, much at all.", 1),
        ("We collect your age. We do not sell your name.", 0),
        ("We collect your age. Please do not share your password.", 0),
        ("我们会收集您的年龄。未经您事先同意，我们不会向第三方披露。", 1),
    ],
)
def test_a_denial_that_cannot_be_read_asks_for_a_reading(text, unread):
    analysis = analyze(text)
    assert len(analysis.unread) == len(reviewed(analysis.text).to_dict()["warnings"]) == unread
    assert reviewed(text).verdict.tone == ("caution" if unread else "open")


@pytest.mark.parametrize(("text", "finding"), cases("findings.txt"))
def test_harmless_text_around_a_clash_changes_nothing(text, finding):
    filler = (
        "We open on weekdays. Parking is free. " if text.isascii() else "我们周一休息。停车免费。"
    )
    assert outcome("\n\n".join((filler * 150, text, filler * 150))) == (finding or None)


@pytest.mark.parametrize(
    "denial",
    [
        "Your age is something we never store.",
        "Your age is not something we store.",
        "One thing we never collect is your age.",
        "Selling your age is something we do not do.",
        "We do not engage in the sale of personal data.",
        "Veilgate neither monitors nor logs your IP address.",
        "声纹不在我们的收集范围内。",
    ],
)
def test_a_rare_form_of_denial_is_left_to_the_reader_and_is_no_practice(denial):
    analysis = analyze(denial)
    assert not analysis.statements
    assert [sentence.text for sentence in analysis.unread] == [denial]


def test_statements_refer_to_the_sentences_of_the_analysis():
    analysis = analyze("Hello. We collect your age.")
    assert [sentence.text for sentence in analysis.sentences] == ["Hello.", "We collect your age."]
    assert analysis.statements[0].sentence is analysis.sentences[1]


@pytest.mark.parametrize(
    "text",
    [
        "We never share your name except as needed to deliver your order. We share your name "
        "with advertisers.",
        "We never share your name unless a court decides that we should. We share your name with "
        "couriers.",
        "We collect your name. The name is not collected.",
        "We collect your name.\n\nCookies\n\nWe do not collect personal information.",
        "We collect your name. We do not knowingly collect your name.",
    ],
)
def test_a_clash_that_may_be_real_asks_for_a_reading(text):
    analysis = analyze(text)
    assert [(f.kind, f.unsure) for f in analysis.findings] == [("qualified", True)]
    assert reviewed(analysis.text).verdict.tone == "caution"


@pytest.mark.parametrize(("text", "tone"), cases("verdicts.txt"))
def test_a_limit_asks_for_a_reading_unless_it_seems_to_cover_the_practice(text, tone):
    assert reviewed(text).verdict.tone == tone


def test_an_only_about_a_place_is_no_exception_to_the_denial_before_it():
    text = "We do not collect your age. Records are stored only in the EEA. We collect your age."
    assert outcome(text) == "C1"
