"""How a search tells of its progress."""

from tuner.values.measurement import Trial


class Progress:
    """Says nothing. A subclass is called from the thread that started the search."""

    def stage(self, text: str) -> None:
        """A step that has no count."""

    def begin(self, name: str, done: int, total: int) -> None:
        """The next trials are those of this dispatch, of which `done` are finished. Dispatches take turns."""

    def advance(self, trial: Trial) -> None: ...
