"""The built-in datasets, whose rows are synthetic and whose budgets can be reset."""

from sqlite3 import Connection

from privcore.dp.budget import Epsilon
from privcore.dp.declaring import declare
from privcore.dp.rows import contributions
from privcore.language import Language
from privcore.resources import SAMPLES
from privcore.tables.read.reading import read_bytes
from privcore.workspace import datasets
from privcore.workspace.fingerprint import Fingerprint

SAMPLE = "service-sample"
SAMPLE_NAMES: dict[Language, str] = {"en": SAMPLE, "zh": "学生名册示例"}
# The file, its bounds, and its columns of categories.
_DECLARED = {
    "en": ("service_records.csv", {"age": "20:80"}, ("postcode", "sex", "service")),
    "zh": (
        "school_register.xlsx",
        {"期末总分": "300:700"},
        ("性别", "民族", "年级", "健康状况", "资助类型"),
    ),
}


def add_sample(db: Connection, language: Language = "en") -> None:
    if datasets.find(db, SAMPLE_NAMES[language]):
        return
    file, bounds, listed = _DECLARED[language]
    table = read_bytes((SAMPLES / file).read_bytes()).table
    # Taking categories from the rows is harmless here only because nobody in them exists.
    categories = {name: sorted(table[name].values) for name in listed}
    schema = declare(table, bounds=bounds, categories=categories)
    book = datasets.open_ledger(db, Epsilon.parse("1"), sample=True)
    rows = contributions(table, schema)
    datasets.add_version(db, SAMPLE_NAMES[language], book, schema, rows, Fingerprint.of(table))
