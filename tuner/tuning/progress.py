"""How a search tells of its progress."""

from tuner.values.measurement import Trial


class Progress:
    """Says nothing. A subclass is called from the thread that started the search."""

    def stage(self, text: str) -> None:
        """A step that has no count."""

    def begin(self, name: str, done: int, total: int) -> None:
        """The trials of one dispatch start. Earlier runs finished `done` of them."""

    def advance(self, trial: Trial) -> None: ...
