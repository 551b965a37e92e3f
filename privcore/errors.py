"""Failures that users are meant to read: one sentence with the cause and the cure."""

from privcore.language import said


class PrivcoreError(Exception):
    """Base of every expected failure. Front ends catch this class alone."""

    @property
    def message(self) -> str:
        """As it was raised, so that it can be part of another message."""
        return self.args[0] if self.args else ""

    def __str__(self) -> str:
        return str(said(self.message))


class BadInput(PrivcoreError):
    """A file or a setting cannot be used as it is."""


class Refused(PrivcoreError):
    """The request is understood, but granting it would break a protection."""
