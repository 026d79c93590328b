"""Errors meant for users. Each carries its exit code; its message names the place and the cure."""


class TashifError(Exception):
    """Base of every error that the command line shows without a traceback."""

    exit_code = 1


class CheckFailedError(TashifError):
    """A check or a gate did not hold."""

    exit_code = 1


class InputError(TashifError):
    """A file, folder or option cannot be used as given."""

    exit_code = 2


class MissingDependencyError(TashifError):
    """Something has to be installed; the message gives the command."""

    exit_code = 3


class EngineError(TashifError):
    """An engine crashed or timed out on one page. Never to be taken for an empty reading."""
