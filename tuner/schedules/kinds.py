"""The values of `--schedule`, in a module that costs nothing to import."""

CONFIG = "config"
SCRIPT = "script"
KERNEL = "kernel"
ANY = "any"

KINDS = (CONFIG, SCRIPT, KERNEL)

# A value of `--schedule`, or the kinds that remain of it.
Choice = str | tuple[str, ...]


def kinds_of(choice: Choice) -> tuple[str, ...]:
    if isinstance(choice, tuple):
        return choice
    return KINDS if choice == ANY else (choice,)
