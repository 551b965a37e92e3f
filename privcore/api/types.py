"""The engines' types and lists of choices that pages and commands may name. No function."""

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.audit import DEFAULT_K
from privcore.anonymity.risk.protection import DIVERSITIES, Protection
from privcore.anonymity.search.lattice import METRICS, Goal
from privcore.compliance.grading import FACTORS, WAYS
from privcore.dp.products.bulletin import MOST_COLUMNS, MOST_TABLES
from privcore.dp.question import STATISTICS, Filter
from privcore.dp.theory import Mechanism
from privcore.files.encoding import ENCODINGS
from privcore.policy.analysis import Analysis
from privcore.policy.extract.english.model import ModelMissing
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import Label
from privcore.policy.promises.marks import STANDINGS, ReviewedPromise
from privcore.policy.promises.weighing import Evidence, Promise
from privcore.tables.read.delimited import SEPARATORS
from privcore.tables.read.reading import ReadOptions
from privcore.tables.table import Ints, Table
from privcore.tables.words.lexicon import Kind, Role
from privcore.tables.writing import FORMATS, Format
from privcore.workspace.accounts import ACCOUNT_ROLES
from privcore.workspace.classifiers import Model
from privcore.workspace.datasets import Dataset
from privcore.workspace.ledger import Charge
from privcore.workspace.store import MemoryStore

__all__ = [
    "ACCOUNT_ROLES",
    "DEFAULT_K",
    "DIVERSITIES",
    "ENCODINGS",
    "FACTORS",
    "FORMATS",
    "METRICS",
    "MOST_COLUMNS",
    "MOST_TABLES",
    "SEPARATORS",
    "STANDINGS",
    "STATISTICS",
    "WAYS",
    "Analysis",
    "Charge",
    "Dataset",
    "Edge",
    "Evidence",
    "Filter",
    "Format",
    "GeneralizedTable",
    "Goal",
    "Ints",
    "Kind",
    "Label",
    "Mechanism",
    "MemoryStore",
    "Model",
    "ModelMissing",
    "Promise",
    "Protection",
    "ReadOptions",
    "ReviewedPromise",
    "Role",
    "Table",
]
