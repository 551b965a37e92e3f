"""The judge itself, which needs its models."""

import json
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

from benchmarks.plants import score
from privcore import analyze_policy, check_table
from privcore.api.policy_batch import SAMPLE_POLICIES, stored_scores
from privcore.api.policy_review import PolicyReview
from privcore.policy.judge import checkpoints, models
from privcore.policy.judge.checkpoints import CROSS_ENCODER
from privcore.policy.promises.scores import scores_from_json
from privcore.resources import SAMPLES

pytestmark = pytest.mark.judge

WHOLE = Path(__file__).with_name("whole")


def judged(path):
    review = PolicyReview.of(path.read_bytes(), path.name)
    review.run_judge()
    return review


def test_the_untuned_graph_agrees_with_the_transformers_library(monkeypatch, tmp_path):
    """The expected scores are from transformers 5.27, in single precision."""
    weights, tokenizer = checkpoints.fetch(CROSS_ENCODER)
    untuned = {n: w for n, w in models.adapter_of(CROSS_ENCODER).items() if "balance" in n}
    monkeypatch.setattr(models, "adapter_of", lambda _: untuned)
    monkeypatch.setenv("PRIVCORE_JUDGE", str(tmp_path))
    models.prepare(CROSS_ENCODER, weights, tokenizer)
    model, base = models.Model(models.folder_of(CROSS_ENCODER)), checkpoints.load_weights(weights)
    cases = {
        ("We never sell data.", "We sell your address."): [-4.08, -1.01, 4.65],
        ("我们会收集位置。", "我们会收集您的GPS定位。"): [5.27, -1.81, -3.53],
        ("Logs are deleted.", "The office opens at nine. " * 22 + "Logs are kept."): [
            -2.88,
            -2.71,
            5.26,
        ],
    }
    states = np.concatenate(list(model.states([model.tokens.of_pair(*pair) for pair in cases])))
    pooled = states @ base["pooler.dense.weight"].T + base["pooler.dense.bias"]
    pooled *= np.vectorize(NormalDist().cdf)(pooled)
    scores = pooled @ base["classifier.weight"].T + base["classifier.bias"]
    assert scores == pytest.approx(np.array(list(cases.values())), abs=0.4)


@pytest.mark.parametrize(
    ("language", "f1", "shown", "others"), [("en", 0.66, 0.6, 0.5), ("zh", 0.84, 0.9, 1)]
)
def test_accuracy_on_whole_policies(language, f1, shown, others):
    """Four fictional policies, model-written and model-labelled, that nothing was tuned on.

    No bound is more than one promise from what was measured; processors round a little apart.
    """
    labels = [line.split("|") for line in (WHOLE / "labels.txt").read_text("utf-8").splitlines()]
    figures = score(
        (
            [
                {"text": promise, "label": "contradiction" if label == "c" else "none"}
                for name, label, promise, _ in labels
                if name == path.name
            ],
            [own.promise for own in judged(path).result.promises],
        )
        for path in sorted(WHOLE.glob(f"whole-{language}-*.txt"))
    )
    assert figures["f1"] >= f1
    assert figures["shown"] >= shown
    assert figures["others"] <= others
    assert figures["decoys_shown"] <= 0.3


@pytest.mark.parametrize("name", SAMPLE_POLICIES.values())
def test_the_stored_samples_are_what_the_judge_gives(name):
    """If not, run scripts.judge.judge_samples. Processors round eight-bit sums a little apart."""
    review = judged(SAMPLES / name)
    stored = scores_from_json(stored_scores(name, review.analysis.text).read_text("utf-8"))
    both = [pair for pair, own in review.scores.items() if pair in stored]
    assert len(both) >= 0.9 * max(len(stored), len(review.scores))
    read = [(review.scores[p].log_odds, stored[p].log_odds) for p in both]
    assert np.mean([abs(a - b) for a, b in read if None not in (a, b)]) < 0.25
    broken = review.result.counts["broken"]
    review.scores = stored
    assert abs(review.result.counts["broken"] - broken) <= 1


@pytest.mark.parametrize(
    "text",
    [
        "All records are stored only in the EEA. Our main database runs in a data centre in Ohio.",
        "Chat logs are deleted after 30 days. We keep the transcripts of chats for five years.",
        "We never record calls, but our agents save audio of all calls for training.",
        "您的个人信息仅存储于中国境内。订单数据会同步至位于新加坡的服务器。",
    ],
)
def test_a_broken_promise_that_no_tuple_holds_is_flagged(text, run, tmp_path):
    (tmp_path / "policy.txt").write_text(text, encoding="utf-8")
    status, out, _ = run("policy", tmp_path / "policy.txt", "--json", "--strict")
    found = json.loads(out)
    assert found["judged"]
    assert (status, found["promises"][0]["status"]) in ((1, "contradicted"), (0, "doubtful"))
    assert found["promises"][0]["evidence"][0]["rule"] is None
    assert run("policy", tmp_path / "policy.txt", "--strict", "--rules-only")[0] == 0


def test_a_table_is_held_against_promises_that_the_rules_cannot_read():
    text = "We collect your age. Your health information never leaves our clinic."
    table = pd.DataFrame({"age": [30, 40], "diagnosis": ["flu", "asthma"]})
    check = check_table(table, text, recipient="advertiser")
    assert (check.judged, [ruling.column for ruling in check.conflicts]) == (True, ["diagnosis"])
    assert not check_table(
        table, analyze_policy(text, rules_only=True), recipient="advertiser"
    ).conflicts


@pytest.mark.parametrize(
    ("promise", "status"),
    [
        ("We do not publish your age.", "not mentioned"),
        ("We do not sell your age.", "not mentioned"),
        ("We do not share your age with third parties without your consent.", "conditional"),
        ("We never share your location with advertisers.", "not mentioned"),
        ("Choose a strong password, and do not share it with anyone.", "not mentioned"),
    ],
)
def test_the_judge_denies_no_column_by_a_promise_that_does_not_cover_it(promise, status):
    table = pd.DataFrame({"age": [30, 40], "序号": [1, 2]})
    check = check_table(table, f"We collect your name. {promise}", recipient="advertiser")
    assert [ruling.status for ruling in check.columns] == [status, "not mentioned"]
