"""The failures that factlint expects and explains."""


class UsageError(Exception):
    """The command or the settings are wrong. The message says how to fix them."""


class Unreadable(Exception):
    """A file's content cannot be had or understood. The message gives the cause."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path} {cause}")
        self.path = path
        self.cause = cause


class OutOfTime(Exception):
    """The run's deadline passed."""


class OutOfReach(Exception):
    """A forked copy needs a helper process of the original's, so the job goes back to that."""


class ToolFailure(Exception):
    """Git or an analyser failed, so that there is no answer."""
