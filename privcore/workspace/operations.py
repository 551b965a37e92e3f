"""Everything that can be done in a workspace, each part behind the same gate."""

from privcore.workspace.classifiers import Classifiers
from privcore.workspace.gate import Caller, Gate
from privcore.workspace.oversight import Oversight
from privcore.workspace.products import Products
from privcore.workspace.queries import Queries
from privcore.workspace.store import Store


class Operations:
    def __init__(self, store: Store | None = None, caller: Caller | None = None) -> None:
        self.gate = Gate(store or Store(), caller or Caller())
        self.queries = Queries(self.gate)
        self.classifiers = Classifiers(self.gate)
        self.products = Products(self.gate)
        self.oversight = Oversight(self.gate)
