"""`derivations server`."""

import sys
from argparse import Namespace

from derivations.server.protocol import Server


def serve(arguments: Namespace) -> int:
    server = Server(arguments.no_cache)
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes what it is given
        server.start_io(stdout=output)
    return 0 if server.was_asked_to_end else 1
