"""Reads the command line, runs its command, and turns an error into one line."""

import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from tuner.cli import check, devices, generate, options, replay, report, search, upgrade
from tuner.errors import HostError, InputError, InternalError, TunerError, host_fault
from tuner.version import __version__

_COMMANDS: dict[str, Callable[..., None]] = {
    "search": search.run,
    "generate": generate.run,
    "check": check.run,
    "upgrade": upgrade.run,
    "replay": replay.run,
    "report": report.run,
    "devices": devices.run,
}
_COMPILING = ("search", "generate", "check", "upgrade")
# This one compiles only with --estimate, and says so itself.
_REPLAY = "replay"
# Click's base class. Some releases of Typer bundle Click and others import it, and none exports this.
_UsageError: Any = next(base for base in typer.BadParameter.__mro__ if base.__name__ == "ClickException")

app = typer.Typer(
    add_completion=False,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _command in _COMMANDS.items():
    app.command(_name, epilog=options.FLAGS_EPILOG if _name in _COMPILING else None)(_command)


@app.callback(invoke_without_command=True)
def _tuner(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
    verbose: options.Verbose = False,
) -> None:
    """Finds fast ways for the IREE compiler to compile a model's ops, and writes them into a tuning spec.

    A tuning spec is an MLIR file that you pass to iree-compile. Each of its entries matches one op by its
    sizes and types, and says how to compile it. IREE calls each kernel launch of a model a dispatch.

    To begin: tuner search attention --shape 2x10x4096x64
    """
    if version or ctx.invoked_subcommand is None:
        print(f"tuner {__version__}" if version else ctx.get_help())
        raise typer.Exit
    if ctx.obj and ctx.invoked_subcommand not in (*_COMPILING, _REPLAY):
        raise InputError(f"{ctx.invoked_subcommand} compiles nothing, so it takes no IREE flags after --")


def run(words: list[str], resumes: str) -> int:
    """Returns the exit status. `resumes` is added to a fault after which the command can be repeated."""
    own, flags = (
        (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    )
    try:
        status = _command_line().main(own, "tuner", standalone_mode=False, obj=flags)
    except TunerError as error:
        # A run's log has the traceback of a bug. Other commands have nowhere else to put it.
        if isinstance(error, InternalError):
            print(error.details, end="", file=sys.stderr)
        # A file that cannot be opened for want of descriptors, say, is not bad input.
        return _fail(str(error), TunerError.exit_status if host_fault(error) else error.exit_status)
    except _UsageError as error:
        return _fail(error.format_message(), InputError.exit_status)
    except typer.Abort:
        raise KeyboardInterrupt from None
    except HostError as error:
        return _fail(f"{error}{resumes}", TunerError.exit_status)
    except RuntimeError as error:
        if not host_fault(error):
            raise
        return _fail(host_fault(error), TunerError.exit_status)
    except OSError as error:
        return _fail(f"{error.filename or 'system error'}: {error.strerror or error}", TunerError.exit_status)
    return status if isinstance(status, int) else 0


def _command_line() -> Any:
    group: Any = typer.main.get_command(app)
    # Typer's help would show a type beside each switch, as though it took a value.
    for command in (group, *group.commands.values()):
        for option in command.params:
            if getattr(option, "is_flag", False):
                option.metavar = ""
    return group


def _fail(message: str, status: int) -> int:
    print(f"error: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
