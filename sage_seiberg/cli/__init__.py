"""The ``sage-seiberg`` command. Each command imports what it needs when it runs, so the others start fast."""

import sys
import traceback

import typer

from sage_seiberg.cli import dualities, learning
from sage_seiberg.cli.common import Exit

app = typer.Typer(
    help="Are two quivers related by Seiberg dualities, and by which?",
    epilog="Exit codes: 0 dual or done, 1 not dual, 2 error, 3 unknown, 4 false certificate.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in *dualities.COMMANDS, *learning.COMMANDS:
    app.command()(_command)


def main() -> None:
    """Run a command. No failure exits with 1, which means "not dual"."""
    try:
        app(prog_name="sage-seiberg")
    except (ValueError, OSError) as error:
        print(f"sage-seiberg: error: {error}", file=sys.stderr)
        sys.exit(Exit.ERROR)
    except Exception:
        traceback.print_exc()
        sys.exit(Exit.ERROR)
