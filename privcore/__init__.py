"""Check personal data before it leaves your organization.

The names in `__all__` are the public interface; every module inside may change.
"""

from privcore.anonymity.prediction.scores import Utility
from privcore.api.audit import Audit
from privcore.api.compliance import ColumnRuling, TableCheck, check_table
from privcore.api.policies import (
    PolicyAnalysis,
    PolicyEvidence,
    PolicyFinding,
    PolicyPromise,
    PolicyStatement,
    analyze_policy,
)
from privcore.api.products import Bulletin, SyntheticTable
from privcore.api.queries import Workspace
from privcore.api.query_results import (
    LogVerification,
    NoisyAnswer,
    Predictions,
    StoredDataset,
    TrainedClassifier,
)
from privcore.api.release import Release
from privcore.api.tables import anonymize, apply_recipe, audit, read_table
from privcore.compliance.grading import Grade
from privcore.errors import BadInput, PrivcoreError, Refused
from privcore.present.verdict import Verdict
from privcore.tables.table import Table
from privcore.workspace.audit_log import LogEntry

__all__ = [
    "Audit",
    "BadInput",
    "Bulletin",
    "ColumnRuling",
    "Grade",
    "LogEntry",
    "LogVerification",
    "NoisyAnswer",
    "PolicyAnalysis",
    "PolicyEvidence",
    "PolicyFinding",
    "PolicyPromise",
    "PolicyStatement",
    "Predictions",
    "PrivcoreError",
    "Refused",
    "Release",
    "StoredDataset",
    "SyntheticTable",
    "Table",
    "TableCheck",
    "TrainedClassifier",
    "Utility",
    "Verdict",
    "Workspace",
    "analyze_policy",
    "anonymize",
    "apply_recipe",
    "audit",
    "check_table",
    "read_table",
]
