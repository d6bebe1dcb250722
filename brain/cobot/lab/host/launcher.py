"""Run as a script: becomes the game server, with no network, and is killed when its parent ends.

Usage: launcher.py PRELOAD PROGRAM [ARGUMENT...]. It is a process of its own because the caller has
threads, and so cannot safely do this between fork and exec.
"""

import ctypes
import fcntl
import os
import signal
import socket
import struct
import sys
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
PR_SET_PDEATHSIG = 1
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def leave_network(libc: ctypes.CDLL) -> None:
    """Where the system forbids namespaces, the server's own settings keep it on loopback."""
    user, group = os.getuid(), os.getgid()
    if libc.unshare(CLONE_NEWNET) != 0:
        if not may_have_user_namespace(libc):
            return
        enter_user_namespace(libc, user, group)
    bring_up_loopback()


def may_have_user_namespace(libc: ctypes.CDLL) -> bool:
    """Tried in a child: some systems grant the namespace, then refuse all that it is needed for."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        enter_user_namespace(libc, os.getuid(), os.getgid())
        bring_up_loopback()
    except OSError:
        os._exit(1)
    os._exit(0)


def enter_user_namespace(libc: ctypes.CDLL, user: int, group: int) -> None:
    if libc.unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0:
        raise OSError("no user namespace")
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def bring_up_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def main() -> None:
    preload, *command = sys.argv[1:]
    libc = ctypes.CDLL(None)
    leave_network(libc)
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    os.execve(command[0], command, {**os.environ, "LD_PRELOAD": preload})


if __name__ == "__main__":
    main()
