"""Failures that users are meant to read: one sentence with the cause and the cure."""


class PrivcoreError(Exception):
    """Base of every expected failure. Front ends catch this class alone."""


class BadInput(PrivcoreError):
    """A file or a setting cannot be used as it is."""


class Refused(PrivcoreError):
    """The request is understood, but granting it would break a protection."""
