import argparse
import json
import re

import pytest

from privcore.cli import main, serve
from privcore.formatting import aligned, display_width
from privcore.language import constant, current, said, speaking
from tests.tables_for_tests import SERVICE_RECORDS

CHINESE = re.compile("[一-鿿]")
COMMANDS = (
    *("", "audit", "anonymize", "apply", "query", "bulletin", "synthesize", "train", "predict"),
    *("policy", "ontology", "setup", "check", "log", "dataset", "dataset add", "user add"),
)


@pytest.fixture
def exits(capsys, monkeypatch):
    """For what argparse ends itself; gives the status and all that was printed."""
    monkeypatch.setenv("COLUMNS", "80")

    def exits(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code, "".join(capsys.readouterr())

    return exits


def test_the_flag_may_stand_anywhere_and_english_is_the_default(run, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    chinese = run("--lang", "zh", "audit", SERVICE_RECORDS)
    assert CHINESE.search(chinese[1].splitlines()[0])
    assert run("audit", SERVICE_RECORDS, "--lang=zh") == chinese
    assert run("audit", SERVICE_RECORDS, "--lan", "zh") == chinese
    english = run("audit", SERVICE_RECORDS)
    assert english[1].startswith("159 of 200 people can be picked out")
    assert run("--lang", "zh", "audit", SERVICE_RECORDS, "--lang", "en") == english


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_chinese_and_fits_the_terminal(exits, command):
    status, printed = exits(f"{command} --help --lang zh")
    assert status == 0
    assert printed.startswith("用法： privcore")
    assert not re.search(r"\b(usage|options|arguments|the|default)\b", printed)
    assert max(map(display_width, printed.partition("\n\n")[2].splitlines())) <= 80


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("audit", "缺少必需的参数：TABLE"),
        ("audit t.csv --k many", "参数 --k：'many' 无效，请用阿拉伯数字填写"),
        ("audit t.csv --k", "需要一个值"),
        ("audit t.csv --nothing", "无法识别的参数：--nothing"),
        ("nothing", "'nothing' 无效"),
        ("bulletin d --out b.xlsx", "请指定以下参数之一"),
        ("bulletin d --epsilon 1 --from 1", "不能与参数 --epsilon 同时使用"),
    ],
)
def test_the_parsers_own_errors(exits, line, words):
    original = argparse._
    status, printed = exits(f"--lang zh {line}")
    assert status == 2
    assert "：错误：" in printed
    assert words in printed
    assert (argparse._, current()) == (original, "en")


@pytest.mark.parametrize("line", ["--lang fr", "audit t.csv --lang"])
def test_a_bad_language_is_reported_in_english(exits, line):
    status, printed = exits(line)
    assert status == 2
    assert "error: argument --lang" in printed


def test_bad_input_is_explained_in_chinese(run):
    status, _, err = run("audit", SERVICE_RECORDS, "--generalize", "age", "--lang", "zh")
    assert (status, err) == (2, "privcore: “age”的写法不对，请参照 age=band:20。\n")


def test_only_sentences_differ_in_json_and_nothing_in_what_is_released(run, tmp_path):
    def release(language):
        out, recipe = tmp_path / f"{language}.csv", tmp_path / f"{language}.json"
        _, printed, _ = run(
            *("anonymize", SERVICE_RECORDS, "--k", 5, "--l", 2, "--json"),
            *("--out", out, "--save-recipe", recipe, "--lang", language),
        )
        rows = sorted(out.read_bytes().splitlines())  # A release is shuffled.
        return json.loads(printed), rows, recipe.read_bytes()

    (english, *english_files), (chinese, *chinese_files) = release("en"), release("zh")
    assert english_files == chinese_files
    assert list(english) == list(chinese)
    differing = {key for key in english if english[key] != chinese[key]}
    assert {"verdict"} <= differing <= {"verdict", "warnings", "notes", "withheld"}


def test_printed_csv_and_the_stored_log_stay_english(run):
    run("dataset", "add", "d", SERVICE_RECORDS, "--budget", 1, "--lang", "zh")
    assert run("query", "d", "count", "--epsilon", 0.1, "--lang", "zh")[0] == 0
    assert run("query", "d", "count", "--epsilon", 5, "--lang", "zh")[0] == 3
    for command in (("dataset", "history", "d"), ("log", "--json")):
        english = run(*command)
        assert run(*command, "--lang", "zh") == english
        assert not re.search(r"[一-鿿]|\\u[4-9]", english[1])


@pytest.mark.parametrize(("flags", "ending"), [((), ":8501"), (("--lang", "zh"), "/?lang=zh")])
def test_the_dashboard_opens_in_the_language_asked_for(run, monkeypatch, flags, ending):
    opened = []
    monkeypatch.setattr(serve, "prepare_server", lambda *_, demo: [])
    monkeypatch.setattr(serve, "_free_port", lambda *_: 8501)
    monkeypatch.setattr(serve, "_run", lambda _, *browser: serve._open_browser(*browser))
    monkeypatch.setattr(serve.socket.socket, "connect_ex", lambda *_: 0)
    monkeypatch.setattr(serve.webbrowser, "open", opened.append)
    run(*flags)
    assert opened[0].endswith(ending)


def test_columns_line_up_by_display_width():
    word = constant("search")
    lines = aligned([(word, "1"), ("年龄段", "2"), ("e\u0301", word)])
    assert lines == "\n  search  1\n  年龄段  2\n  e\u0301       search"
    with speaking("zh"):
        assert said(lines) == "\n  搜索    1\n  年龄段  2\n  e\u0301       搜索"
