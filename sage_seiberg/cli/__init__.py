"""The ``sage-seiberg`` command. Each command imports what it needs when it runs, so the others start fast."""

import os
import sys
import traceback
from contextlib import suppress

from sage_seiberg.cli.exits import Exit


def _run() -> None:
    # Imported here, so that a broken installation is an error like any other.
    import typer

    from sage_seiberg.cli import dualities, learning, sequences

    app = typer.Typer(
        help="Are two quivers related by Seiberg dualities, and by which?",
        epilog="Exit codes: 0 dual or done, 1 not dual, 2 error, 3 unknown, 4 false certificate.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in *dualities.COMMANDS, *sequences.COMMANDS, *learning.COMMANDS:
        app.command()(command)
    try:
        app(prog_name="sage-seiberg")
    except SystemExit as stop:
        # typer turns a closed pipe, and any EOFError, into its own exit code 1.
        if stop.code == 1 and stop.code is not Exit.NOT_DUAL:
            raise stop.__context__ or RuntimeError("the command was aborted") from None
        if sys.stdout:
            sys.stdout.flush()
        raise


def _fail(code: Exit, message: str = "") -> None:
    with suppress(OSError):
        print(message, end="", file=sys.stderr, flush=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out, and change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)


def main() -> None:
    """Run a command. No failure exits with 1, which means "not dual"."""
    try:
        _run()
    except BrokenPipeError:
        _fail(Exit.CLOSED_PIPE)
    except KeyboardInterrupt:
        _fail(Exit.INTERRUPTED)
    except (ValueError, OSError) as error:
        _fail(Exit.ERROR, f"sage-seiberg: error: {error}\n")
    except Exception:
        _fail(Exit.ERROR, traceback.format_exc())
