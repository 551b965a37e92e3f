"""Check personal data before it leaves your organization.

The names in `__all__` are the public interface; every module inside may change.
"""

from privcore.anonymity.risk.audit import Audit
from privcore.api.tables import Release, anonymize, apply_recipe, audit, read_table
from privcore.errors import BadInput, PrivcoreError, Refused
from privcore.tables.table import Table

__all__ = [
    "Audit",
    "BadInput",
    "PrivcoreError",
    "Refused",
    "Release",
    "Table",
    "anonymize",
    "apply_recipe",
    "audit",
    "read_table",
]
