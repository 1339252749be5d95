"""Dask workers on this machine, each held to one core and started again if it dies.

Dask would start them by importing the caller's script again, which fails in a script with no main
guard. So they are started as commands. They end when their scheduler does.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

WORKER_BYTES = 1.5e9  # what a standard run needs, with room to spare
POLL_S = 0.2


def usual_count() -> int:
    """One for each core that we may use, as far as the memory goes."""
    return max(1, min(len(cores()), int(psutil.virtual_memory().available / WORKER_BYTES)))


@contextmanager
def running(count: int, address: str) -> Iterator[list[int]]:
    """Gives a list that grows by the exit code of each worker that dies."""
    deaths, stop = list[int](), threading.Event()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        processes = [_started(number, address, scratch) for number in range(count)]

        def watch() -> None:
            while not stop.wait(POLL_S):
                for number, process in enumerate(processes):
                    if process.poll() is not None:
                        deaths.append(process.returncode)
                        processes[number] = _started(number, address, scratch)

        # In a thread, because the caller may be waiting for an answer that died with its worker.
        (watcher := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield deaths
        finally:
            stop.set()
            watcher.join()
            for process in processes:
                process.kill()  # it holds nothing that is worth a gentle end
                process.wait()


def _started(number: int, address: str, scratch: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address]
    command += ["--nthreads", "1", "--memory-limit", "0", "--no-nanny", "--no-dashboard"]
    command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    command += ["--death-timeout", "60", "--local-directory", scratch]
    # On a GPU, JAX would give the first worker most of the memory.
    environment = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"} | dict(os.environ)
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment
    )
    with suppress(AttributeError, psutil.NoSuchProcess):  # macOS has no affinity
        # Nothing else holds JAX to one thread.
        psutil.Process(process.pid).cpu_affinity([cores()[number % len(cores())]])
    return process


def cores() -> list[int]:
    process = psutil.Process()
    has_affinity = hasattr(process, "cpu_affinity")
    return list(process.cpu_affinity() if has_affinity else range(os.cpu_count() or 1))
