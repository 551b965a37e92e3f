import pytest

from privcore.policy.analysis import analyze
from privcore.policy.extract.english import pipeline
from privcore.policy.extract.readers import ENGLISH_UNREAD
from tests.policy.reading import reviewed, stated

TRADITIONAL = """雲帆出行隱私政策
我們不會收集您的生物識別資訊。為完成註冊，我們會收集您的指紋。
我們不會向任何第三方分享您的位置資訊。我們會將您的位置資訊提供給廣告商。"""
CHINESE = "我们不会收集您的位置信息。我们会收集您的手机号码，用于为您创建账号并发送订单通知。"


def test_traditional_chinese_is_read_and_quoted_as_written():
    analysis = analyze(TRADITIONAL)
    assert [(f.rule, f.kind, f.positive.data_mention.text) for f in analysis.findings] == [
        ("C2", "contradiction", "指紋"),
        ("C3", "contradiction", "位置資訊"),
    ]
    for s in reviewed(analysis.text).to_dict()["statements"]:
        assert TRADITIONAL[s["start"] : s["end"]] == s["sentence"]


def test_a_traditional_exception_is_quoted_as_written():
    (statement,) = analyze("未經您的同意，我們不會與廣告商共享您的姓名。").statements
    assert statement.qualifiers.exception == "未經您的同意"


def test_a_traditional_table_is_read_by_its_header():
    assert stated("接收方 | 共享的資訊\n廣告商 | 電話號碼") == {"share phone number > advertiser"}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (f"{CHINESE}\nWe collect:\n- GPS coordinates", "zh"),
        (
            "We collect your GPS coordinates so that we can show you the nearest shops.\n"
            "我们不会收集您的位置信息。",
            "en",
        ),
    ],
)
def test_a_bilingual_policy_is_read_in_both_languages(text, language):
    analysis = analyze(text)
    assert analysis.language == language
    assert [(f.rule, f.kind) for f in analysis.findings] == [("C2", "contradiction")]


@pytest.mark.parametrize(
    ("added", "unread"), [("We collect your age.", (ENGLISH_UNREAD,)), ("Android ID", ())]
)
def test_without_the_model_a_chinese_policy_says_that_its_english_is_unread(
    monkeypatch, added, unread
):
    monkeypatch.setattr(pipeline, "find_model", lambda: None)
    monkeypatch.setattr(pipeline, "parser", pipeline.parser.__wrapped__)
    analysis = analyze(f"{CHINESE}\n{added}")
    assert (len(analysis.statements), analysis.unread_parts) == (2, unread)
