"""The faults that a user can mend. Each is shown as a message, never as a traceback."""


class ConfigError(Exception):
    """The project's settings are wrong, so nothing may land."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))


class CallError(Exception):
    """A command names something that is not there, or that it cannot act on."""


class SourceError(Exception):
    """A source cannot be listed, or a file cannot be fetched from it."""


class FileError(Exception):
    """A file fails as a whole. `reason` is the code shown in import_files."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class WarehouseError(Exception):
    """The warehouse cannot be opened."""
