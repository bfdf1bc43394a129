"""A virtual environment for each peer."""

import subprocess
import sys
from pathlib import Path

from benchmarks.peers.tool import Tool


def install(tool: type[Tool], venv: Path) -> None:
    """pip byte-compiles, so no peer pays for that at its first start."""
    marker, wanted = venv / "peer-requirements.txt", "\n".join(tool.requirements)
    if not wanted or (marker.exists() and marker.read_text() == wanted):
        return
    subprocess.run([f"python{tool.python}", "-m", "venv", venv], check=True, stdout=sys.stderr)
    subprocess.run([venv / "bin" / "pip", "install", "--quiet", *tool.requirements], check=True, stdout=sys.stderr)
    marker.write_text(wanted)
