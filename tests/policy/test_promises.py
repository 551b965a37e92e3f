"""Promises, and how the judge's scores and a reviewer's marks bear on them. No model is needed."""

import json

import pytest

from privcore.policy.document.sentences import split_sentences
from privcore.policy.promises.candidates import Candidates, can_break, clause_pairs, texts_to_read
from privcore.policy.promises.passages import passages
from privcore.policy.promises.scores import Score, scores_from_json, scores_to_json
from privcore.present.highlighting import evidence_html, promise_html
from privcore.present.promise_text import RULES_ALONE
from privcore.resources import SAMPLES
from tests.policy.reading import reviewed
from tests.tables_for_tests import SERVICE_RECORDS


def promises(text):
    return Candidates.among(split_sentences(text)).promises


@pytest.mark.parametrize(
    "text",
    [
        "We never sell your photos.",
        "Your address is used solely for delivery.",
        "Records are stored only in the EEA.",
        "Logs are deleted after 30 days.",
        "We ask for your consent before any marketing.",
        "Survey answers are anonymous.",
        "Giving a phone number is optional.",
        "Your fingerprint stays on your device.",
        "我们不会出售您的个人信息。",
        "您的个人信息将存储于中华人民共和国境内。",
        "定位信息仅用于配送。",
        "定位資訊僅用於配送。",
        "账号注销后，我们将在15日内删除您的信息。",
    ],
)
def test_each_kind_of_promise_is_found(text):
    assert [promise.text for promise in promises(text)] == [text]


@pytest.mark.parametrize(
    "text",
    [
        "We collect your name and email address when you register.",
        "We may share usage data with our advertising partners.",
        "Do you never sell my data?",
        "Write to us at the address below.",
        "当您下单时，我们会收集您的收货地址。",
    ],
)
def test_a_practice_or_a_question_is_no_promise(text):
    assert promises(text) == []


def test_a_promise_keeps_its_heading_and_what_it_leans_on():
    text = "Applicants\nWe ask for a reference. We never share this information.\n"
    text += "Do you track my location?\nNo, never."
    assert [promise.as_promise for promise in promises(text)] == [
        "[Applicants] We ask for a reference. We never share this information.",
        "Do you track my location? No, never.",
    ]


def test_a_long_sentence_is_read_to_its_end():
    items = [f"item number {n}" for n in range(80)]
    parts = [own.text for own in passages(split_sentences(f"We collect {', '.join(items)}."))]
    assert all(part.startswith("We collect") and len(part.encode()) <= 480 for part in parts)
    assert all(any(item in part for part in parts) for item in items)


def test_a_promise_is_not_held_against_its_own_list():
    text = "We only share data in these cases:\n- with couriers\n\nWe give data to sponsors."
    promise, item, other = passages(split_sentences(text))
    assert (can_break(promise, item), can_break(promise, other)) == (False, True)


def test_a_sentence_that_leans_on_the_promise_is_read_without_it():
    own = passages(split_sentences("We never share your email. We pass it to advertisers."))
    assert own[1].context == "We never share your email."
    assert texts_to_read(*own) == ("We never share your email.", "We pass it to advertisers.")


def test_a_sentence_is_held_against_its_other_clause():
    (promise,) = promises("We never record calls, but our agents save audio of calls for training.")
    assert [(own.text, other.text) for own, other in clause_pairs(promise)] == [
        ("We never record calls", "but our agents save audio of calls for training.")
    ]


TEXT = """We do not collect your email address.
Records are stored only in the EEA.
Logs are deleted after 30 days.
We collect your email address.
Backups are held in <b>Ohio</b>.
"""


def judged(by_rule, by_judge):
    review = reviewed(TEXT)
    email, place, logs, collects, ohio = (s.start for s in review.analysis.sentences)
    review.scores = {
        (email, collects): Score(1.1, by_rule),
        (place, ohio): Score(1.1, by_judge),
        (logs, ohio): Score(0.5),
    }
    return review


def test_the_judge_finds_what_no_rule_holds():
    review = judged(by_rule=8, by_judge=20)
    found = review.to_dict()
    assert [(p["status"], p["evidence"][0]["rule"]) for p in found["promises"]] == [
        ("contradicted", None),
        ("contradicted", "C1"),
        ("unmatched", None),
    ]
    places = [own for p in found["promises"] for own in (p, *p["evidence"])]
    assert all(TEXT[own["start"] : own["end"]] == own["sentence"] for own in places)
    assert (found["judged"], RULES_ALONE in review.verdict.detail) == (True, False)
    promise = review.result.promises[0].promise
    assert "&lt;b&gt;" in evidence_html(review.analysis, promise, promise.evidence[0])
    promise = review.result.promises[1].promise
    assert "<mark>your email address</mark>" in promise_html(review.analysis, promise)


def test_a_rule_that_the_judge_doubts_is_left_to_the_reader():
    found = judged(by_rule=-20, by_judge=-20).to_dict()
    assert [p["status"] for p in found["promises"]] == ["doubtful", "unmatched", "unmatched"]
    assert [(f["kind"], f["unsure"]) for f in found["findings"]] == [("qualified", True)]


@pytest.mark.parametrize(("log_odds", "status"), [(20, "contradicted"), (-20, "doubtful")])
def test_clashes_that_the_judge_did_not_read_follow_those_that_it_did(log_odds, status):
    review = reviewed(
        "We do not collect personal data. We collect your name. We collect your email."
    )
    denial, name, _ = (sentence.start for sentence in review.analysis.sentences)
    review.scores = {(denial, name): Score(1.1, log_odds)}
    assert [own.status for own in review.result.promises[0].promise.evidence] == [status] * 2


def test_marks_overrule_the_verdict_and_reach_every_export():
    review = judged(by_rule=8, by_judge=20)
    place, email, logs = (own.promise for own in review.result.promises)
    for promise in (place, email):
        review.mark(promise, "fine")
    review.annotate(place, "=Ohio <closed>")
    assert review.verdict == "Every promise that was flagged has been marked fine by the reviewer."
    assert review.verdict.tone == "caution"
    assert ("Marked fine (2)" in review.report(), "Ohio &lt;closed&gt;" in review.report()) == (
        True,
        True,
    )
    assert review.findings_table().loc[0, ["Kind", "Note"]].tolist() == [
        "Marked fine",
        "=Ohio <closed>",
    ]
    first = json.loads(review.to_json())["promises"][0]
    assert (first["status"], first["mark"], first["note"]) == (
        "contradicted",
        "fine",
        "=Ohio <closed>",
    )
    review.mark(email, None)
    review.mark(logs, "broken")
    assert review.verdict == "This policy contradicts 2 of its own promises."


def test_scores_survive_being_stored():
    scores = {(0, 9): Score(1.0, -2.5, "但会共享"), (0, 30): Score(0.9)}
    assert scores_from_json(scores_to_json(scores)) == scores


def test_without_the_models_every_output_says_so(run):
    path, review = SAMPLES / "policy_clean.md", reviewed(TEXT)
    status, out, err = run("policy", path)
    assert (status, RULES_ALONE in out, "privcore setup --judge" in err) == (0, True, True)
    assert run("policy", path, "--rules-only")[1:] == (out, "")
    assert json.loads(run("policy", path, "--json")[1])["judged"] is False
    check = ("check", SERVICE_RECORDS, "--policy", path, "--recipient", "public")
    assert (RULES_ALONE in run(*check)[1], json.loads(run(*check, "--json")[1])["judged"]) == (
        True,
        False,
    )
    assert RULES_ALONE in review.report()
    assert set(review.findings_table()["Checked by"]) == {"rules alone"}
    assert [own.standing for own in review.result.promises] == ["broken", *["not checked"] * 2]


def test_the_judge_alone_does_not_contradict_data_that_the_ontology_tells_apart():
    review = reviewed("We do not collect your precise location. We collect your email address.")
    denial, other = (sentence.start for sentence in review.analysis.sentences)
    review.scores = {(denial, other): Score(1.0, 2.5)}
    assert review.result.promises[0].promise.status == "doubtful"
