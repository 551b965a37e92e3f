"""Learn which words make a sentence a promise."""

import random
from collections import Counter

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from privcore.policy.promises.wording import BIAS, WEIGHTS, features
from scripts.judge.examples import DATA, WRITTEN, Corpora, parser_for, records

# A missed promise is never judged, whereas a needless one only costs time.
_PROMISE_WEIGHT, _HEAD_START = 2.5, 0.6
_FEWEST_USES = 3


def examples(corpora: Corpora) -> dict[str, bool]:
    found = {}
    for row in (row for name in (*WRITTEN, "plain.jsonl") for row in records(DATA / name)):
        source = row["source"]
        text = source if isinstance(source, str) else corpora.at(row["language"], *source).text
        found[text] = row["role"] == "promise"
        if row["role"] != "neither":
            found |= dict.fromkeys((row["contradiction"], row["decoy"]), row["role"] == "practice")
    for row in records(DATA / "promises.jsonl"):
        passage = corpora.at(row["language"], *row["source"])
        found[passage.text] = row["promise"]
    for row in records(corpora.folder / "pairs.jsonl"):
        if row["written"]:
            found |= {row["promise"]: True, row["practice"]: False}
    return found


def main() -> None:
    labelled = list(examples(parser_for(__doc__).parse_args().corpora).items())
    random.Random(0).shuffle(labelled)
    present = [features(text) - {BIAS} for text, _ in labelled]
    uses = Counter(feature for own in present for feature in own)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {f: 1 for f in own if uses[f] >= _FEWEST_USES} for own in present
    )
    rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
    model = LogisticRegression(
        C=0.3,
        l1_ratio=1,
        solver="liblinear",
        class_weight={True: _PROMISE_WEIGHT, False: 1},
        random_state=0,
    ).fit(rows, [is_promise for _, is_promise in labelled])
    weights = dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))
    lines = [
        f"{feature}\t{weight:.2f}\n"
        for feature, weight in ({BIAS: model.intercept_[0] + _HEAD_START} | weights).items()
        if abs(weight) >= 0.005
    ]
    WEIGHTS.write_text("".join(lines), encoding="utf-8")
    print(f"Wrote {len(lines):,} weights from {len(labelled):,} sentences.")


if __name__ == "__main__":
    main()
