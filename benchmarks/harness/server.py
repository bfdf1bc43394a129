"""A tool's processes, in a data folder of their own and on a loopback port."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

from benchmarks.harness.client import Client, eventually

HOST = "127.0.0.1"


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.log = folder, folder / "server.log"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        self.groups: list[subprocess.Popen[bytes]] = []
        with socket.create_server((HOST, 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"

    def launch(self, *command: object, keep_output: bool = True) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            return subprocess.Popen(
                [str(part) for part in command],
                cwd=self.folder,
                env=self.environment,
                start_new_session=True,
                stdin=subprocess.DEVNULL,
                stdout=log if keep_output else subprocess.DEVNULL,
                stderr=log,
            )

    def finish(self, process: subprocess.Popen[bytes]) -> None:
        if process.wait():
            raise RuntimeError(f"{process.args!r} failed:\n{self.logged()[-2000:]}")

    def spawn(self, *command: object) -> None:
        """Start a program that runs until `stop`."""
        self.groups.append(self.launch(*command))

    def logged(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def wait_for_page(self, path: str) -> None:
        def page() -> requests.Response | None:
            if any(group.poll() is not None for group in self.groups):
                raise RuntimeError(f"The server ended:\n{self.logged()[-2000:]}")
            with suppress(requests.ConnectionError), Client(self.url) as client:
                return client.get(path)
            return None

        eventually(page)

    def stop(self) -> None:
        while self.groups:
            group = self.groups.pop()
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(group.pid, signal.SIGTERM)
                group.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(group.pid, signal.SIGKILL)
            group.wait()

    def processes(self) -> list[psutil.Process]:
        leaders = [psutil.Process(group.pid) for group in self.groups]
        return [process for leader in leaders for process in (leader, *leader.children(recursive=True))]

    def cpu_seconds(self) -> float:
        return sum(process.cpu_times().user + process.cpu_times().system for process in self.processes())

    def idle_megabytes(self) -> float:
        """PSS, which counts a page that processes share once in all, as soon as they are at rest."""
        for _ in range(30):
            before = self.cpu_seconds()
            time.sleep(1)
            if self.cpu_seconds() - before < 0.05:
                break
        return sum(process.memory_full_info().pss for process in self.processes()) / 1e6


@contextmanager
def fresh_server() -> Iterator[Server]:
    with TemporaryDirectory(prefix="wifaq-benchmark-") as folder:
        server = Server(Path(folder))
        try:
            yield server
        finally:
            server.stop()
