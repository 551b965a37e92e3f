"""The refusals that are logged. They are stored in English, and recognized again for display."""

from privcore.language import constant, tr
from privcore.workspace.accounts import role_name

NOT_GRANTED = constant("That dataset has not been granted to you. Ask a steward.")
SIGN_IN = constant("Sign in first.")
WRONG_PASSWORD = constant("The name or the password is wrong.")
NO_STEWARD = constant("There must be a steward's account. Add one first.")
NO_RESET = constant("Only the sample's budget can be reset: real answers cannot be unseen.")
OTHER_UNIT = constant(
    "This dataset shares its budget with one that protects people by another column, and an "
    "answer here would void that. A steward can store both with that column."
)
FIXED = (NOT_GRANTED, SIGN_IN, WRONG_PASSWORD, NO_STEWARD, NO_RESET, OTHER_UNIT)


def wrong_role(role: str) -> str:
    return tr("The {role} role does not allow this.", role=role_name(role))


def too_many_attempts(seconds: object) -> str:
    return tr("Too many failed attempts. Try again in {seconds} seconds.", seconds=seconds)
