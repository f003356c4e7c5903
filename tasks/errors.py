"""Failures that the user can put right."""


class BunruiError(Exception):
    """The job cannot be done. The message names the cause, and is shown without a traceback."""


class UnreadableError(BunruiError):
    """One file or value cannot be read. The rest of the job goes on."""
