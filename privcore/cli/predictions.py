"""`privcore train` and `privcore predict`."""

import argparse

from privcore.api.release_files import check_outputs
from privcore.api.workspace_session import WorkspaceSession
from privcore.cli import options
from privcore.cli.output import Commands, say, say_csv, say_json, tell_warnings
from privcore.language import tr


def register(commands: Commands) -> None:
    train = commands.add_parser("train", help=tr("pay once for a private classifier"))
    train.add_argument("name", metavar="NAME", help=tr("the dataset"))
    train.add_argument("target", metavar="COLUMN", help=tr("what to predict"))
    train.add_argument(
        "--features", action="append", metavar="A,B", help=tr("default: all declared")
    )
    train.add_argument("--epsilon", required=True, help=tr("what training costs"))
    train.add_argument(
        "--accuracy", metavar="EPSILON", help=tr("also measure it, at this further cost")
    )
    train.set_defaults(run=_train)

    predict = commands.add_parser("predict", help=tr("predict for each row of a table, for free"))
    predict.add_argument("name", metavar="NAME", help=tr("the dataset"))
    options.add_table(predict)
    predict.add_argument("--target", metavar="COLUMN", help=tr("if there are several classifiers"))
    predict.add_argument("--out", metavar="FILE", help=tr(".csv, .xlsx, .parquet, .sav or .dta"))
    predict.add_argument("--json", action="store_true", help=tr("print for programs"))
    predict.set_defaults(run=_predict)


def _train(args: argparse.Namespace) -> None:
    workspace = WorkspaceSession.of_command()
    dataset = workspace.declared().get(args.name)
    features = options.split(args.features, dataset.schema.columns if dataset else ())
    classifier = workspace.train(
        args.name,
        args.target,
        epsilon=args.epsilon,
        features=features or None,
        accuracy=args.accuracy,
    )
    say(str(classifier))


def _predict(args: argparse.Namespace) -> None:
    if args.out:
        check_outputs([args.table], args.out)
    table = options.read(args)
    predicted = WorkspaceSession.of_command().predict(args.name, table, target=args.target)
    tell_warnings(predicted.warnings)
    if args.out:
        predicted.save(args.out)
    if args.json:
        say_json(predicted.to_dict())
    elif not args.out:
        say_csv(predicted.to_frame)
