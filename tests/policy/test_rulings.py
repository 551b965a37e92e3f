import pytest

from privcore.compliance.rulings import check
from privcore.policy.analysis import analyze

HEALTH = "health information"


def ruling(policy, term, recipient):
    return check({"column": term}, analyze(policy), recipient).columns[0]


@pytest.mark.parametrize(
    ("policy", "term", "for_insurer"),
    [
        ("We do not allow advertisers to access your health information.", HEALTH, "not mentioned"),
        ("Advertisers never receive your health information.", HEALTH, "not mentioned"),
        ("广告商不会获得您的健康信息。", HEALTH, "not mentioned"),
        ("We share your age with third parties, but never with advertisers.", "age", "disclosed"),
    ],
)
def test_a_denial_that_names_the_recipient(policy, term, for_insurer):
    assert ruling(policy, term, "advertiser").status == "denied"
    assert ruling(policy, term, "insurer").status == for_insurer


@pytest.mark.parametrize(
    ("policy", "term", "why"),
    [
        ("We do not publish your age.", "age", "of publishing"),
        ("We do not sell your postcode.", "postcode", "of selling"),
    ],
)
def test_a_denial_that_is_not_counted_is_quoted_with_the_reason(policy, term, why):
    found = ruling(policy, term, "advertiser").to_dict()
    assert (found["status"], found["sentence"]) == ("not mentioned", policy)
    assert why in found["condition"]


def test_a_denial_of_publishing_holds_for_the_public():
    assert ruling("We do not publish your age.", "age", "public").status == "denied"
