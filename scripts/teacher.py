#!/usr/bin/env python3
"""Trains a large teacher network on self-play games, and has it score them anew.

    scripts/teacher.py learn games.bin --out teacher.pt
    scripts/teacher.py score games.bin --teacher teacher.pt --out taught.bin

`taishi train` then learns from `taught.bin`. The script needs PyTorch and NumPy, and uses a GPU if
there is one. The engine makes its inputs and targets, and writes the games.
"""

import argparse
import json
import math
import subprocess
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import torch
from engines import ROOT
from teacher_network import Shape, Teacher
from torch import Tensor
from torch.nn import functional

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
LEARNING_RATE = 0.002
WARM_UP_STEPS = 200
WEIGHT_DECAY = 0.1
LARGEST_GRADIENT = 2.0
# The loss on scores is tiny beside that on moves, and yet the scores are what the teacher is for.
SCORE_LOSS_WEIGHT = 150
REPORTS = 5


@dataclass(frozen=True)
class Samples:
    """The rows of `taishi teacher samples`, as a tensor for each field."""

    target: Tensor
    baseline: Tensor
    pieces: Tensor
    attacks: Tensor
    origin: Tensor
    destination: Tensor
    is_held_out: Tensor

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, chosen: Tensor | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))


@dataclass(frozen=True)
class Lesson:
    samples: Samples
    piece_codes: int
    attack_codes: int
    network: int | None
    """The checksum of the network that gave the baselines."""


def run_engine(taishi: str, *arguments: object, scores: bytes = b"") -> bytes:
    command = [taishi, "teacher", *map(str, arguments)]
    ran = subprocess.run(command, input=scores, stdout=subprocess.PIPE, check=False)
    if ran.returncode != 0:
        # The engine has already said what went wrong.
        raise SystemExit(ran.returncode)
    return ran.stdout


def read_lesson(taishi: str, files: list[Path], network: str | None) -> Lesson:
    parts = []
    for file in files:
        output = run_engine(taishi, "samples", file, *(["--network", network] if network else []))
        start = output.index(b"\n") + 1
        heading = json.loads(output[:start])
        row = np.dtype([(name, kind, tuple(shape)) for name, kind, shape in heading.pop("fields")])
        parts.append(np.frombuffer(output, row, offset=start))
    columns = (np.concatenate([part[field.name] for part in parts]) for field in fields(Samples))
    samples = Samples(*(torch.from_numpy(column).to(DEVICE) for column in columns))
    if not samples:
        raise SystemExit("the files hold no position to learn from")
    return Lesson(samples, **heading)


def mirrored(samples: Samples) -> Samples:
    """The same samples with left and right swapped, which changes no score in this game."""

    def square(coordinates: Tensor) -> Tensor:
        return torch.stack([8 - coordinates[:, 0], coordinates[:, 1]], 1)

    boards = samples.pieces.flip(1), samples.attacks.flip(1)
    move = square(samples.origin), square(samples.destination)
    return Samples(samples.target, samples.baseline, *boards, *move, samples.is_held_out)


def score_loss(scores: Tensor, targets: Tensor) -> Tensor:
    """The squared error in the expected result, as in `taishi train`."""
    return (scores.sigmoid() - targets.sigmoid()).square().mean()


def move_loss(move_logits: Tensor, samples: Samples) -> Tensor:
    origin, destination = (
        9 * square[:, 0].long() + square[:, 1] for square in (samples.origin, samples.destination)
    )
    return functional.cross_entropy(move_logits, 81 * origin + destination)


def scores_of(teacher: Teacher, samples: Samples, batch_size: int) -> Tensor:
    teacher.eval()
    scores = []
    with torch.no_grad():
        for start in range(0, len(samples), batch_size):
            batch = samples[start : start + batch_size]
            scores.append(teacher(batch.pieces, batch.attacks, batch.baseline)[0])
    return torch.cat(scores)


def report(teacher: Teacher, held_out: Samples, batch_size: int, done: float) -> None:
    verdict = "no game is held out"
    if held_out:
        taught = score_loss(scores_of(teacher, held_out, batch_size), held_out.target)
        share = taught / score_loss(held_out.baseline, held_out.target)
        verdict = f"the held-out loss is {share:.3f} of the small network's"
    print(f"{done:.0%}: {verdict}", flush=True)


def train(teacher: Teacher, samples: Samples, epochs: float, batch_size: int) -> None:
    held_out = samples[samples.is_held_out != 0]
    usable = (samples.is_held_out == 0).nonzero().flatten()
    steps = math.ceil(epochs * len(usable) / batch_size)
    optimizer = torch.optim.AdamW(
        teacher.parameters(), betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY
    )
    for step in range(steps):
        warmth = min(1, (step + 1) / min(WARM_UP_STEPS, steps / 10))
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * warmth * (1 - step / steps)
        batch = samples[usable[torch.randint(len(usable), (batch_size,), device=DEVICE)]]
        if step % 2 == 1:
            batch = mirrored(batch)

        teacher.train()
        scores, move_logits = teacher(batch.pieces, batch.attacks, batch.baseline)
        loss = SCORE_LOSS_WEIGHT * score_loss(scores, batch.target) + move_loss(move_logits, batch)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), LARGEST_GRADIENT)
        optimizer.step()
        if (step + 1) * REPORTS // steps > step * REPORTS // steps:
            report(teacher, held_out, batch_size, (step + 1) / steps)


def new_teacher(shape: Shape) -> Teacher:
    teacher = Teacher(shape).to(DEVICE)
    if DEVICE.type == "cuda":
        teacher.compile()
    return teacher


def load_teacher(path: Path) -> tuple[Teacher, int | None]:
    """It also gives the checksum of the network that the teacher has learned to improve on."""
    stored = torch.load(path, map_location=DEVICE)
    teacher = new_teacher(Shape(**stored["shape"]))
    teacher.load_state_dict(stored["weights"])
    return teacher, stored["network"]


def learn(arguments: argparse.Namespace) -> None:
    lesson = read_lesson(arguments.taishi, arguments.files, arguments.network)
    torch.manual_seed(arguments.seed)
    shape = Shape(lesson.piece_codes, lesson.attack_codes, arguments.blocks, arguments.channels)
    teacher = load_teacher(arguments.init)[0] if arguments.init else new_teacher(shape)
    # The file is opened first, so that a wrong path costs no training, and is then renamed whole.
    partial = arguments.out.with_name(f"{arguments.out.name}.partial")
    with partial.open("wb") as file:
        train(teacher, lesson.samples, arguments.epochs, arguments.batch)
        weights = teacher.state_dict()
        torch.save(
            {"shape": asdict(teacher.shape), "network": lesson.network, "weights": weights}, file
        )
    partial.replace(arguments.out)


def score(arguments: argparse.Namespace) -> None:
    teacher, network = load_teacher(arguments.teacher)
    lesson = read_lesson(arguments.taishi, [arguments.file], arguments.network)
    if lesson.network != network:
        raise SystemExit(f"{arguments.teacher} has learned beside another --network")
    scores = scores_of(teacher, lesson.samples, arguments.batch).cpu().numpy().tobytes()
    run_engine(arguments.taishi, "rescore", arguments.file, "--out", arguments.out, scores=scores)


def main() -> None:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--out", type=Path, required=True)
    common.add_argument("--network", help="the network to improve on, if not the built-in one")
    common.add_argument("--batch", type=int, default=4_096)
    common.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)

    learning = commands.add_parser("learn", parents=[common], help="train a teacher")
    learning.add_argument("files", type=Path, nargs="+", metavar="GAMES")
    learning.add_argument("--init", type=Path, help="a teacher to go on from, whose size is kept")
    learning.add_argument("--epochs", type=float, default=2.0, help="may be a fraction")
    learning.add_argument("--blocks", type=int, default=10)
    learning.add_argument("--channels", type=int, default=128)
    learning.add_argument("--seed", type=int, default=1)
    learning.set_defaults(run=learn)

    scoring = commands.add_parser("score", parents=[common], help="copy games with new scores")
    scoring.add_argument("file", type=Path, metavar="GAMES")
    scoring.add_argument("--teacher", type=Path, required=True)
    scoring.set_defaults(run=score)

    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
