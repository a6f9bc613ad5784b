"""The `ninefold` command."""

import signal
import sys

from . import _core


def main() -> int:
    # Python's own handler would only note a Ctrl-C, for when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run_command_line(["ninefold", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
