"""The teacher: a residual convolutional network, which corrects the small network's score.

It also predicts the best move. Nothing uses that prediction, but a move says much more about a
position than one noisy score does, so learning it steadies the training.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

# One block in this many also sees a summary of the whole board.
POOLING_STEP = 3
# A move's logit is the dot product of two vectors of this size: its origin's and its destination's.
MOVE_CHANNELS = 32
SCORE_UNITS = 256


@dataclass(frozen=True)
class Shape:
    piece_codes: int
    attack_codes: int
    blocks: int
    channels: int


def pooled(planes: Tensor) -> Tensor:
    """Each channel's mean over the board, and then each channel's maximum."""
    return torch.cat([planes.mean((2, 3)), planes.amax((2, 3))], 1)


def convolution(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)


class ResidualBlock(nn.Module):
    def __init__(self, channels: int, pools: bool) -> None:
        super().__init__()
        self.prepare = nn.Sequential(nn.BatchNorm2d(channels), nn.ReLU())
        self.first = convolution(channels, channels)
        self.summary = nn.Linear(2 * channels, channels) if pools else None
        self.second = nn.Sequential(
            nn.BatchNorm2d(channels), nn.ReLU(), convolution(channels, channels)
        )

    def forward(self, planes: Tensor) -> Tensor:
        prepared = self.prepare(planes)
        inner = self.first(prepared)
        if self.summary is not None:
            inner = inner + self.summary(pooled(prepared))[:, :, None, None]
        change: Tensor = self.second(inner)
        return planes + change


class Teacher(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        channels = shape.channels
        self.stem = convolution(shape.piece_codes + shape.attack_codes, channels)
        # A convolution treats all squares alike, so each square gets a bias of its own.
        self.squares = nn.Parameter(torch.zeros(channels, 9, 9))
        blocks = (ResidualBlock(channels, n % POOLING_STEP == 1) for n in range(shape.blocks))
        self.body = nn.Sequential(*blocks, nn.BatchNorm2d(channels), nn.ReLU())
        self.move_head = nn.Linear(channels, 2 * MOVE_CHANNELS)
        # The last layer starts at zero, so that a new teacher agrees with the small network.
        last = nn.Linear(SCORE_UNITS, 2)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.score_head = nn.Sequential(nn.Linear(2 * channels + 2, SCORE_UNITS), nn.ReLU(), last)

    def forward(self, pieces: Tensor, attacks: Tensor, baseline: Tensor) -> tuple[Tensor, Tensor]:
        """Gives each position's score, and a logit for each of its 81 × 81 pairs of squares."""
        piece_planes = functional.one_hot(pieces.long(), self.shape.piece_codes)
        attack_planes = functional.one_hot(attacks.long(), self.shape.attack_codes)
        inputs = torch.cat([piece_planes, attack_planes], 3).permute(0, 3, 1, 2).float()
        with torch.autocast("cuda", torch.bfloat16, enabled=inputs.is_cuda):
            stem = self.stem(inputs)
            planes = self.body(stem + self.squares.to(stem.dtype))
            origins, destinations = self.move_head(planes.flatten(2).mT).chunk(2, 2)
            move_logits = (origins @ destinations.mT).flatten(1) / MOVE_CHANNELS**0.5

        # The baseline is given twice: closely around an even game, and coarsely over all scores.
        hints = torch.stack([baseline.tanh(), baseline.clamp(-8, 8) / 4], 1)
        shift, stretch = self.score_head(torch.cat([pooled(planes.float()), hints], 1)).unbind(1)
        return baseline * (1 + stretch / 4) + shift, move_logits.float()
