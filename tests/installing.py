"""Installs lookplangraph into a new virtual environment, with no package index."""

import os
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

# An exit, since a library would catch an exception and go on.
NO_SOCKETS = """\
import os, sys

def refuse(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("Offline, but there was a", event, args, file=sys.stderr, flush=True)
        os._exit(99)

if os.environ.get("NO_SOCKETS"):
    sys.addaudithook(refuse)
"""


class Installation:
    """An environment that starts empty. Its commands run in an empty folder."""

    def __init__(self, folder):
        self.prefix, self.work = folder / "venv", folder / "work"
        self.work.mkdir()
        venv.create(self.prefix, symlinks=True)
        self.python = self.prefix / "bin" / "python"
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": self.prefix}))
        (self.packages / "sitecustomize.py").write_text(NO_SOCKETS)

    def borrow(self, requirements):
        """Link these from the checkout's environment, with what they require and nothing else."""
        waiting, seen = list(map(Requirement, requirements)), set()
        while waiting:
            wanted = waiting.pop()
            found = distribution(wanted.name)
            for extra in {"", *wanted.extras}:
                if (found.name, extra) not in seen:
                    seen.add((found.name, extra))
                    needs = map(Requirement, found.requires or ())
                    waiting += [
                        n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})
                    ]
        for name in {name for name, _ in seen}:
            found = distribution(name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (self.packages / top).exists():
                    (self.packages / top).symlink_to(found.locate_file(top))

    def install(self, requirement):
        pip("--python", self.python, "install", "--no-index", "--no-build-isolation", requirement)

    def run(self, *args, offline=False, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "OPENAI"))}
        variables |= {"PYTHONDONTWRITEBYTECODE": "1", "NO_SOCKETS": "1" if offline else ""}
        line = list(map(str, args))
        return subprocess.run(
            line, cwd=self.work, env=inherited | variables, capture_output=True, text=True
        )

    def command(self, *args, **options):
        return self.run(self.prefix / "bin" / "lookplangraph", *args, **options)


def pip(*args):
    result = subprocess.run([sys.executable, "-m", "pip", *args], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
