import pytest

from privcore.dp.budget import Epsilon
from privcore.workspace.operations import Operations
from tests.dp.datasets_for_tests import declared

PUPILS = {
    "age": [10 + n % 9 for n in range(300)],
    "sex": list("FMM") * 100,
    "score": range(0, 1500, 5),
}


def add(workspace, name="pupils", frame=PUPILS, budget="1", **more):
    table, schema = declared(frame, {"age": "5:20"}, {"sex": ["F", "M"]})
    return workspace.queries.add_dataset(name, table, schema, Epsilon.parse(budget), **more)


@pytest.fixture
def workspace():
    workspace = Operations()
    add(workspace)
    return workspace
