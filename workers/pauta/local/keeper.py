"""A script: `keeper.py USERS_LOCK POPEN_JSON` runs a server until nobody uses it.

Commands stop the server themselves when they are the last to leave. This is for those that are killed.
It imports only the standard library, so that it starts at once.
"""

import fcntl
import json
import os
import signal
import subprocess
import sys
import threading


def _stop_when_unused(users: str) -> None:
    fcntl.flock(os.open(users, os.O_RDWR), fcntl.LOCK_EX)
    os.killpg(0, signal.SIGINT)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, lambda *_: None)  # It is meant for the server, which must be waited for.
    signal.signal(signal.SIGTERM, lambda *_: os.killpg(0, signal.SIGINT))
    server = subprocess.Popen(**json.loads(sys.argv[2]))
    threading.Thread(target=_stop_when_unused, args=[sys.argv[1]], daemon=True).start()
    sys.exit(server.wait())
