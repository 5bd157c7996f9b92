"""A minimal USI and UCI client, for the other scripts."""

import subprocess
from pathlib import Path
from types import TracebackType

ROOT = Path(__file__).resolve().parent.parent


def suite(path: Path) -> list[list[str]]:
    """The fields of each case in a suite."""
    lines = path.read_text().splitlines()
    return [[field.strip() for field in line.split("|")] for line in lines if line[0] != "#"]


class Engine:
    """A running engine, set to shō shōgi. Taishi and Fairy-Stockfish take the same commands."""

    def __init__(self, program: str, protocol: str = "usi", **options: int) -> None:
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        settings = {f"{protocol.upper()}_Variant": "shoshogi", **options}
        commands = [f"setoption name {name} value {value}" for name, value in settings.items()]
        greeting = self.ask("\n".join([protocol, *commands, "isready"]), "readyok")
        self.has_presets = any(line.startswith("option name Rules ") for line in greeting)

    def send(self, commands: str) -> None:
        print(commands, file=self.process.stdin)

    def line(self) -> str:
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line or line.startswith("info string error"):
            raise RuntimeError(f"{self.process.args!r}: {line or 'it has ended'}")
        return line.strip()

    def ask(self, commands: str, last: str) -> list[str]:
        """The answer, up to and including the line that starts with `last`."""
        self.send(commands)
        lines = [self.line()]
        while not lines[-1].startswith(last):
            lines.append(self.line())
        return lines

    def __enter__(self) -> "Engine":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.process.kill()
        self.process.wait()
