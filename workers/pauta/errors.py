"""Errors meant for users. A message names the cause and what to do, and never quotes a document."""


class PautaError(Exception):
    """Something the user can mend. The command line prints it as one line."""


class InputError(PautaError):
    """A file, row or setting that can't be used as given."""


class DocumentError(PautaError):
    """A document that will fail the same way every time, so it is quarantined at once.

    `cause` is a short stable code that failures are grouped by, such as `password_protected`.
    """

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause = cause
        self.advice = advice

    def __str__(self) -> str:
        return f"{self.cause}: {self.advice}"


class OutageError(PautaError):
    """A service, program or model is out of reach. It isn't the document's fault and uses none of its attempts."""
