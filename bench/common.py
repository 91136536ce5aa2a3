"""What the parts of the benchmark share."""

from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).parent / "sources"


@dataclass
class Tools:
    judge: Path
    peers: Path
    jobs: int
    rounds: int


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path
