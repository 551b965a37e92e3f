"""Store the judge's scores for the sample policies, so that they open judged without the models."""

from privcore.api.policy_batch import SAMPLE_POLICIES, stored_scores
from privcore.api.policy_review import PolicyReview
from privcore.policy.promises.scores import scores_to_json
from privcore.resources import SAMPLES


def main() -> None:
    for outdated in (SAMPLES / "judged").glob("*.json"):
        outdated.unlink()
    for name in SAMPLE_POLICIES.values():
        review = PolicyReview.of((SAMPLES / name).read_bytes(), name)
        review.run_judge()
        path = stored_scores(name, review.analysis.text)
        path.parent.mkdir(exist_ok=True)
        path.write_text(scores_to_json(review.scores or {}), encoding="utf-8")
        print(f"{name}: {review.verdict}")


if __name__ == "__main__":
    main()
