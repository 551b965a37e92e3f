"""Time a filtered histogram on the million rows, ledger write included, in group-bys."""

import tempfile
from pathlib import Path
from statistics import mean

import privcore
from benchmarks.adult import QUASI, adult_folder, write_million
from benchmarks.measure import cpu_seconds, group_by_seconds, report
from privcore.dp.budget import Epsilon
from privcore.dp.declaring import declare
from privcore.dp.question import Filter, Question
from privcore.workspace.operations import Operations
from privcore.workspace.store import Store


def main() -> None:
    adult = adult_folder(__doc__) / "adult.csv"
    with tempfile.TemporaryDirectory() as scratch:
        million, workspace = write_million(adult, scratch), Operations(Store(Path(scratch)))
        for path in (adult, million):
            table = privcore.read_table(path)
            schema = declare(table, bounds={"age": "17:90"}, categories={"sex": ["Male", "Female"]})
            workspace.queries.add_dataset(path.stem, table, schema, Epsilon.parse(10_000))
        one, men = Epsilon.parse(1), Filter.parse("sex=Male", schema)
        histogram = Question(statistic="histogram", column="age", filters=(men,), epsilon=one)
        seconds, _ = cpu_seconds(lambda: workspace.queries.ask("million", histogram), 7)
        report(
            "filtered histogram, in group-bys", f"{seconds / group_by_seconds(million, QUASI):.2f}"
        )

        truth = mean(map(int, privcore.read_table(adult)["age"].cells()))
        question = Question(statistic="mean", column="age", epsilon=one)
        answers = [workspace.queries.ask("adult", question).charge.answer for _ in range(2000)]
        errors = [abs(answer.nested("value") - truth) for answer in answers]
        covered = [low <= truth <= high for low, high in (a.nested("interval") for a in answers)]
        report("mean age of Adult at ε = 1: average error", f"{mean(errors):.4f}")
        report("  intervals that cover the truth, of 2,000", f"{mean(covered):.1%}")


if __name__ == "__main__":
    main()
