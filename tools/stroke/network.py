"""The small network that parts a line's ink from its background, and its training."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, interpolate, pixel_shuffle
from torch.utils.data import DataLoader, Dataset

from streettext.core.pixels.picture import Pixels
from tools.scout.chance import Chance
from tools.scout.optimiser import Optimiser

from .patches import COLUMNS, ROWS, draw_patch

BATCH = 64
# Ink outside a line's core decides its box, so mistakes there cost this much more.
OUTER_WEIGHT = 2.5
REPORT_EVERY = 1000


def _layer(before: int, after: int, kernel: int = 3, stride: int = 1, spread: int = 1) -> nn.Sequential:
    """`spread` widens what it sees along the line."""
    padding = (kernel - stride + 1) // 2
    convolution = nn.Conv2d(
        before, after, kernel, stride, (padding, padding * spread), (1, spread), bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class InkNetwork(nn.Module):
    """From colour bytes (n, rows, columns, 3) to logits (n, 2, rows, columns) of ink and line cores."""

    def __init__(self) -> None:
        super().__init__()
        self.half_size = _layer(3, 16, kernel=4, stride=2)
        self.quarter = nn.Sequential(_layer(16, 24, stride=2), _layer(24, 24))
        self.eighth = _layer(24, 32, stride=2)
        self.context = nn.ModuleList([_layer(32, 32), _layer(32, 32, spread=3)])
        self.from_eighth = _layer(32, 24, kernel=1)
        self.from_quarter = nn.Sequential(_layer(24, 24), _layer(24, 16, kernel=1))
        self.head = nn.Sequential(_layer(16, 16), nn.Conv2d(16, 8, 1))
        nn.init.constant_(self.head.get_parameter("1.bias"), -2)

    def forward(self, pixels: Tensor) -> Tensor:
        half = self.half_size(pixels.permute(0, 3, 1, 2).float() - 128)
        quarter = self.quarter(half)
        eighth = self.eighth(quarter)
        for layer in self.context:
            eighth = eighth + layer(eighth)
        quarter = self.from_quarter(quarter + interpolate(self.from_eighth(eighth), scale_factor=2))
        return pixel_shuffle(self.head(half + interpolate(quarter, scale_factor=2)), 2)


class Batches(Dataset[tuple[Tensor, Tensor]]):
    """Pixels and their two true maps. Each batch follows from the seed and its number alone."""

    def __init__(self, frames: Sequence[Pixels], graphics: Sequence[Pixels], seed: int, count: int) -> None:
        self._frames, self._graphics, self._seed, self._count = frames, graphics, seed, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        chance = Chance(f"{self._seed}/{index}")
        patches = [draw_patch(chance, self._frames, self._graphics) for _ in range(BATCH)]
        pixels = np.array([patch.pixels for patch in patches])
        maps = np.array([(patch.ink, patch.core) for patch in patches])
        return torch.from_numpy(pixels), torch.from_numpy(maps)


def train_network(frames: Sequence[Pixels], graphics: Sequence[Pixels], seed: int, steps: int) -> InkNetwork:
    """On a GPU if PyTorch has one, while the other cores draw."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # The other cores draw; and with more threads, a CPU's backward pass can hang.
    on_gpu = torch.cuda.is_available()
    device = "cuda" if on_gpu else "cpu"
    torch.backends.cudnn.benchmark = True
    network = InkNetwork()
    network.to(device, memory_format=torch.channels_last)
    optimiser, recent = Optimiser(network, steps), torch.zeros((), device=device)
    batches = DataLoader(
        Batches(frames, graphics, seed, steps), None, num_workers=(os.cpu_count() or 1) - 1, pin_memory=on_gpu
    )
    for step, batch in enumerate(batches, start=1):
        pixels, maps = (part.to(device, non_blocking=True) for part in batch)
        loss = _loss(network(pixels), maps / 255)
        network.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        recent += loss.detach() / REPORT_EVERY
        if step % REPORT_EVERY == 0:
            print(f"Ink network, step {step} of {steps}: loss {recent:.4f}", flush=True)
            recent.zero_()
    return network.cpu()


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    weights = torch.stack(
        [OUTER_WEIGHT - (OUTER_WEIGHT - 1) * targets[:, 1], torch.full_like(targets[:, 1], 0.4)], 1
    )
    return binary_cross_entropy_with_logits(logits, targets, weights)


def export(network: InkNetwork, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Sigmoid()).eval(),
        (torch.zeros(1, ROWS, COLUMNS, 3, dtype=torch.uint8),),
        path,
        input_names=["pixels"],
        output_names=["maps"],
        dynamic_axes={"pixels": {1: "rows", 2: "columns"}, "maps": {2: "rows", 3: "columns"}},
        opset_version=17,
        dynamo=False,
    )
