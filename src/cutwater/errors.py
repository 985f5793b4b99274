"""The exceptions that cutwater raises."""


class InputError(ValueError):
    """An argument or a file is not a valid problem. The message says what to change."""


class UnboundedError(InputError):
    """The problem has no finite answer. ``path`` lists the nodes that show it."""

    def __init__(self, message: str, path: list[object]) -> None:
        super().__init__(message)
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[str, list[object]]]:
        return type(self), (str(self), self.path)


class VerificationError(Exception):
    """A solution breaks a rule, or its proof does not show that it is the best."""
