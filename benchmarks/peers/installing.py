"""A virtual environment for each tool."""

import subprocess
import sys
from pathlib import Path

from benchmarks.peers.tool import Tool


def install(tool: type[Tool], venv: Path) -> None:
    """pip byte-compiles, so no tool pays for that at its first start. A checkout is installed afresh each time."""
    marker, wanted = venv / "peer-requirements.txt", "\n".join(tool.requirements)
    if marker.exists() and marker.read_text() == wanted and not Path(wanted).is_absolute():
        return
    if not venv.exists():
        subprocess.run([f"python{tool.python}", "-m", "venv", venv], check=True, stdout=sys.stderr)
    subprocess.run([venv / "bin" / "pip", "install", "--quiet", *tool.requirements], check=True, stdout=sys.stderr)
    marker.write_text(wanted)
