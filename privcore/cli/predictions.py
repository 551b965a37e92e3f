"""`privcore train` and `privcore predict`."""

import argparse
from pathlib import Path

from privcore.cli import options
from privcore.cli.output import Commands, say, say_csv, say_json, tell
from privcore.dp.budget import Epsilon
from privcore.errors import BadInput
from privcore.files.disk import save
from privcore.present import privacy_text
from privcore.tables.read.header import name_columns
from privcore.tables.table import Table
from privcore.tables.writing import format_of, write_table
from privcore.workspace.workspace import Workspace


def register(commands: Commands) -> None:
    train = commands.add_parser("train", help="pay once for a private classifier")
    train.add_argument("name", metavar="NAME", help="the dataset")
    train.add_argument("target", metavar="COLUMN", help="what to predict")
    train.add_argument("--features", action="append", metavar="A,B", help="default: all declared")
    train.add_argument("--epsilon", required=True, help="what training costs")
    train.add_argument(
        "--accuracy", metavar="EPSILON", help="also measure it, at this further cost"
    )
    train.set_defaults(run=_train)

    predict = commands.add_parser("predict", help="predict for each row of a table, for free")
    predict.add_argument("name", metavar="NAME", help="the dataset")
    options.add_table(predict)
    predict.add_argument("--target", metavar="COLUMN", help="if there are several classifiers")
    predict.add_argument("--out", metavar="FILE", help=".csv, .xlsx or .parquet")
    predict.add_argument("--json", action="store_true", help="print for programs")
    predict.set_defaults(run=_predict)


def _train(args: argparse.Namespace) -> None:
    workspace, epsilon = Workspace(), Epsilon.parse(args.epsilon)
    further = None if args.accuracy is None else Epsilon.parse(args.accuracy)
    schema = workspace.dataset(args.name).schema
    target = schema.resolve(args.target)
    features = options.split(args.features, schema.columns) or [
        n for n in schema.declared if n != target
    ]
    model = workspace.train(args.name, target, features, epsilon)
    if further:
        model = workspace.measure_accuracy(args.name, target, further)
    say(privacy_text.about_model(model))


def _predict(args: argparse.Namespace) -> None:
    if args.out and Path(args.out).resolve() == Path(args.table).resolve():
        raise BadInput("--out would overwrite the table. Choose another name.")
    file_format, table = format_of(args.out or ".csv"), options.read(args)
    predicted = Workspace().predict(args.name, table, args.target)
    if doubtful := int(predicted["not used"].filled.sum()):
        tell(f"Warning: {doubtful:,} of the rows have values that the classifier could not use.")
    both = Table(name_columns((*table.columns, *predicted.columns), []))
    if args.out:
        save(args.out, write_table(both, file_format))
    if args.json:
        chances = [float(chance) for chance in predicted["confidence"].cells()]
        say_json({"predictions": predicted["prediction"].cells(), "confidence": chances})
    elif not args.out:
        say_csv(write_table(both, "csv"))
