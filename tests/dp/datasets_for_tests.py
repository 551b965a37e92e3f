import pandas as pd

from privcore.dp.budget import Epsilon
from privcore.dp.declaring import declare
from privcore.dp.question import Filter, Question
from privcore.dp.rows import Rows
from privcore.tables.read.reading import from_frame


def declared(frame, bounds=None, categories=None, **more):
    table = from_frame(pd.DataFrame(frame))
    return table, declare(table, bounds=bounds or {}, categories=categories or {}, **more)


def rows_of(*args, **kwargs):
    return Rows.of(*declared(*args, **kwargs))


def question(schema, statistic="count", column=None, epsilon="1", where=(), **more):
    filters = tuple(Filter.parse(text, schema) for text in where)
    asked = Question(
        statistic=statistic, column=column, epsilon=Epsilon.parse(epsilon), filters=filters, **more
    )
    return asked.checked(schema)
