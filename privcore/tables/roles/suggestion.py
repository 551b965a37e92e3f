"""A suggested role, with its reason and how far it binds."""

from dataclasses import dataclass
from enum import Enum

from privcore.language import tr
from privcore.tables.words.lexicon import Concept, Role, concept


class Ground(Enum):
    """Why a column is left out, which decides what it takes to bring it back."""

    PERSONAL = "personal"  # Names, contact details or ID numbers: it goes out only if named.
    RECORD = "record"  # A row's own number: also under a recipe that released it.
    UNCLEAR = "unclear"  # Not understood: also once the user has named the quasi-identifiers.


@dataclass(frozen=True)
class Suggestion:
    role: Role
    reason: str
    concept: Concept | None = None
    ground: Ground | None = None  # For an identifier.
    sure: bool = True
    caution: str = ""  # What the column gives away if it is released.
    people: int = 0  # If rows repeat people, and this column tells them apart: how many.
    names_only_in_part: bool = False  # It takes another column too, so it cannot size classes.

    @property
    def key(self) -> str | None:
        return self.concept.key if self.concept else None

    @property
    def is_address(self) -> bool:
        return self.key == "address" and self.role is Role.IDENTIFIER

    @property
    def identifies(self) -> bool:
        return self.ground in (Ground.PERSONAL, Ground.RECORD)


def from_header(found: Concept, *, sure: bool = True) -> Suggestion:
    if sure:
        return _of(found, tr("The header suggests {what}.", what=found.says), sure)
    return _of(found, tr("The header may mean {what}.", what=found.says), sure)


def from_values(key: str, says: str, *, sure: bool = True) -> Suggestion:
    return _of(concept(key), tr("The values look like {what}.", what=says), sure)


def _of(found: Concept, reason: str, sure: bool) -> Suggestion:
    ground = Ground.PERSONAL if found.role is Role.IDENTIFIER else None
    return Suggestion(found.role, reason, found, ground, sure)


def unclear(reason: str) -> Suggestion:
    return Suggestion(Role.IDENTIFIER, reason, ground=Ground.UNCLEAR, sure=False)
