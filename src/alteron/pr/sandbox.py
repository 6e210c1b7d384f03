"""Child processes that see the system's programs, a scratch folder and no secrets."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import Any

from alteron.pr.failure import SetupError

MEMORY = 4 * 2**30

_SYSTEM = "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys", "/nix/store"
_BUBBLEWRAP = "bubblewrap: no network, no home folder, and nothing writable but a scratch folder"
_GUARD = "no bubblewrap ({}): a guard in Python refuses the network and writes outside a scratch folder"


@dataclass(frozen=True)
class Sandbox:
    """The limits on a child process: its home, the folders that it may use, its variables and the network."""

    home: Path
    obstacle: str | None
    """Why bubblewrap is not used."""
    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    variables: Mapping[str, str] | None = None
    network: bool = False
    _running: set[subprocess.Popen[bytes]] = field(default_factory=set)
    _is_closed: Event = field(default_factory=Event)
    """Both are shared with every sandbox that is made from this one."""

    def close(self) -> None:
        """End every process of this sandbox and those made from it, in whatever thread, and start no more."""
        self._is_closed.set()
        for process in list(self._running):
            _kill(process)

    @property
    def isolation(self) -> str:
        """A phrase for reports that says how tests are confined, and why not by bubblewrap, if so."""
        walls = _GUARD.format(self.obstacle) if self.obstacle else _BUBBLEWRAP
        return f"{walls}; no secrets in the environment; limits on time, and {MEMORY >> 30} GB of memory"

    def _command(self, command: Sequence[object], folder: Path) -> list[str]:
        if self.obstacle:
            return list(map(str, command))
        line: list[object] = ["bwrap", "--unshare-all", *(["--share-net"] if self.network else []), "--cap-drop", "ALL"]
        line += ["--die-with-parent", "--new-session", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        for path in *_SYSTEM, *self.readable:
            line += ["--ro-bind-try", path, path]
        for path in self.home, *self.writable:
            line += ["--bind", path, path]
        return list(map(str, [*line, "--chdir", folder, *command]))

    @contextmanager
    def start(self, command: Sequence[object], folder: Path, **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
        """Start a command in the sandbox, in `folder`, and yield its process.

        It and its children end with the block.
        """
        variables = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(self.home), "TMPDIR": str(self.home)}
        variables |= {"LANG": "C.UTF-8", "TZ": "UTC", "OMP_NUM_THREADS": "1", **(self.variables or {})}
        line = self._command(command, folder)
        with subprocess.Popen(line, cwd=folder, env=variables, start_new_session=True, **pipes) as process:
            try:
                self._running.add(process)
                if self._is_closed.is_set():
                    raise SetupError("the run has ended.")
                yield process
            finally:
                _kill(process)
                self._running.discard(process)

    def run(self, command: Sequence[object], folder: Path, seconds: float) -> tuple[int | None, str]:
        """Run a command in the sandbox, and return its exit status and the last 4,000 bytes of its output.

        The status is None if it took longer than `seconds`.
        """
        log = self.home / "log.txt"
        with log.open("w+b") as file:
            status = None
            pipes = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            with self.start(command, folder, **pipes) as process, suppress(subprocess.TimeoutExpired):
                status = process.wait(seconds)
            file.seek(max(0, file.seek(0, os.SEEK_END) - 4000))
            return status, file.read().decode(errors="replace")


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)


def new_sandbox(home: Path) -> Sandbox:
    """Make the folder `home`, and return a sandbox that uses bubblewrap if that starts, or else says why not."""
    home.mkdir(parents=True)
    if not shutil.which("bwrap"):
        return Sandbox(home, "it is not installed")
    sandbox = Sandbox(home, None)
    status, output = sandbox.run(["/usr/bin/env", "true"], home, 30)
    return sandbox if status == 0 else replace(sandbox, obstacle=output.strip() or "it did not start")
