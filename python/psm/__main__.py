"""The `psm` command, also as `python -m psm`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only leaves a note, which nobody reads before the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["psm", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
