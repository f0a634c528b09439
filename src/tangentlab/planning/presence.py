"""Who is at work in a results folder, so that one run has it at a time and a dead one has not.

Each run and each job keeps an empty file there, named for its process, and touches it while it
lives. That needs no file locks, which network file systems often lack.
"""

import atexit
import os
import random
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from tangentlab.errors import InputError
from tangentlab.ownership import RECORDS

BEAT = 2.0  # seconds between touches
SILENCE = 30.0  # without one for so long, a process on another machine counts as dead


def announce(results: Path, role: str) -> Path:
    own = results / RECORDS / "active" / f"{role},{os.getpid()},{_machine()}"
    own.parent.mkdir(parents=True, exist_ok=True)
    own.touch()
    atexit.register(own.unlink, missing_ok=True)
    threading.Thread(target=_beat, args=[own], daemon=True).start()
    return own


def claim(results: Path, say: Callable[[str], None]) -> None:
    """Refuse beside a live run, and wait for the jobs that have outlived a dead one."""
    try:
        own = announce(results, "run")
    except OSError:  # where nothing can be written, nothing can be spoiled
        return
    for _ in range(3):
        if not (rivals := _living(own, "run")):
            break
        own.unlink()  # of two that start together, one has to step back first
        time.sleep(random.uniform(0.05, 0.3))
        own.touch()
    else:
        raise InputError(f"another run ({rivals[0]}) is using {results}. Wait for it, or stop it.")
    while jobs := _living(own, "job"):
        say(f"Waiting for a job of an earlier run ({jobs[0]}). Stop it to go on at once.")
        time.sleep(0.2)


def _machine() -> str:
    """Containers on one host have process numbers of their own."""
    numbering = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()},{numbering.stat().st_ino if numbering.exists() else 0}"


def _beat(own: Path) -> None:
    while True:
        time.sleep(BEAT)
        with suppress(OSError):
            os.utime(own)


def _living(own: Path, role: str) -> list[str]:
    """The other processes in this role. The files of the dead are cleared away."""
    found = []
    for other in set(own.parent.glob(f"{role},*,*,*")) - {own}:
        _, pid, machine = other.name.split(",", 2)
        with suppress(FileNotFoundError):
            if _runs(int(pid), other) if machine == _machine() else _beats(other, own):
                found.append(f"process {pid} on {machine.rpartition(',')[0]}")
            else:
                other.unlink()
    return sorted(found)


def _runs(pid: int, file: Path) -> bool:
    """A process that is younger than the file's last touch has only inherited the number."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        older = process.create_time() < _touched(file) + SILENCE
        return older and process.status() != psutil.STATUS_ZOMBIE
    return False


def _beats(other: Path, own: Path) -> bool:
    """Our own file tells the time, since the machines' clocks may differ."""
    last = _touched(other)
    while _touched(own) - last < SILENCE:
        time.sleep(BEAT / 4)
        if _touched(other) != last:
            return True
    return False


def _touched(file: Path) -> float:
    with file.open("rb") as stream:  # opening makes NFS ask the server
        return os.fstat(stream.fileno()).st_mtime
