"""Getting the judge's models. The hub here is a server of the test's own, on loopback."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from privcore import analyze_policy
from privcore.policy.judge import models
from privcore.policy.judge.checkpoints import CROSS_ENCODER, RETRIEVER

CLASH = "我们不会收集您的通讯录。我们会收集您的通讯录。"


class Hub(BaseHTTPRequestHandler):
    fault = ""

    def do_HEAD(self):
        self.send_response(404 if self.fault == "missing" else 200)
        self.send_header("X-Repo-Commit", RETRIEVER.revision)
        self.send_header("ETag", '"abc"')
        self.send_header("Content-Length", "10")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"other bits")

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("fault", "message"), [("missing", "could not be downloaded"), ("altered", "is damaged")]
)
def test_a_failed_download_gives_one_sentence_and_leaves_the_rules(tmp_path, fault, message):
    with ThreadingHTTPServer(("127.0.0.1", 0), type("Hub", (Hub,), {"fault": fault})) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-m", "privcore", "setup", "--judge"],
            env=os.environ
            | own
            | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")},
            capture_output=True,
            text=True,
        )
        hub.shutdown()
    said = done.stderr.strip().splitlines()[-1]
    assert (done.returncode, message in said, ". " in said) == (2, True, False)
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.glob("hub/**/blobs/abc"))  # Or trying again would not help.
    analysis = analyze_policy(CLASH)
    assert (analysis.judged, analysis.promises[0].status) == (False, "contradicted")


def test_a_folder_without_the_models_is_named(run, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"another model")
    status, _, err = run("setup", "--judge", "--from", tmp_path)
    assert (status, f"lacks model.safetensors of {RETRIEVER.repository}" in err) == (2, True)
    assert "not a folder" in run("setup", "--judge", "--from", tmp_path / "absent")[2]


def test_an_interrupted_setup_leaves_nothing(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("privcore.policy.judge.checkpoints.fetch", lambda _: [None, None])
    monkeypatch.setattr("privcore.policy.judge.checkpoints.load_weights", lambda _: {})
    monkeypatch.setattr("privcore.policy.judge.graph.build_graph", interrupt)
    status, _, err = run("setup", "--judge")
    assert (status, "was interrupted" in err) == (130, True)
    assert (models.is_installed(), list(models.judge_folder().iterdir())) == (False, [])


def test_damaged_models_are_named_and_the_rules_still_run(run, tmp_path):
    for checkpoint in (RETRIEVER, CROSS_ENCODER):
        models.folder_of(checkpoint).mkdir(parents=True)
    (tmp_path / "policy.txt").write_text(CLASH, encoding="utf-8")
    status, _, err = run("policy", tmp_path / "policy.txt")
    assert (status, "files are damaged" in err) == (2, True)
    assert run("policy", tmp_path / "policy.txt", "--rules-only", "--strict")[0] == 1
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"  # onnxruntime reports home unless told.
