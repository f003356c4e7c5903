"""Failures that the user can put right."""


class BunruiError(Exception):
    """The job cannot be done. The message names the cause, and is shown without a traceback."""


class BatchError(BunruiError):
    """The cause lies in the files that were given together. With others, or with fewer, the job could be done."""


class UnreadableError(BunruiError):
    """One file or value cannot be read. The rest of the job goes on."""


class ShareableError(BunruiError):
    """Its message quotes nothing from a document, so it may stand in a run's state. Any other's is kept from there."""


class LakeError(ShareableError):
    """The lake is damaged or read-only, or its disk is full."""
