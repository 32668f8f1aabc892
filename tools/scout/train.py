"""Trains the scout's two networks on the same drawn pictures, and writes them as ONNX."""

import argparse
import os
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, max_pool2d, smooth_l1_loss
from torch.utils.data import DataLoader, Dataset

from streettext.core.resources import MODELS
from streettext.core.text.scout.maps import GLANCE_MODEL, GLANCE_STRIDE, STUDY_MODEL, STUDY_STRIDE
from tools.data import data_folder

from .chance import Chance
from .networks import Glance, Study, centred, export
from .photos import Photos
from .pictures import SIZE, draw_picture
from .targets import draw_targets

STEPS, BATCH = 16_000, 32
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.05
# What the glance misses is lost, while a false alarm only costs the study a moment.
GLANCE_MISS_COST = 3.0
REPORT_EVERY = 500


class Lessons(Dataset[tuple[Tensor, Tensor]]):
    """Each picture follows from the seed and its number alone, however many processes draw."""

    def __init__(self, photos: Photos, seed: int, count: int) -> None:
        self._photos, self._seed, self._count = photos, seed, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        picture = draw_picture(Chance(f"{self._seed}/{index}"), self._photos)
        targets = draw_targets(SIZE, picture.lines, picture.masked)
        return torch.from_numpy(picture.pixels[None]), torch.from_numpy(targets.astype(np.float16))


def glance_loss(logits: Tensor, targets: Tensor) -> Tensor:
    cells = GLANCE_STRIDE // STUDY_STRIDE
    heat, weight = targets[:, :1], targets[:, -1:]
    is_text, unmasked = max_pool2d(heat, cells), -max_pool2d(-weight, cells) > 0
    weight = torch.where(is_text > 0, GLANCE_MISS_COST * max_pool2d(heat * weight, cells), unmasked)
    return binary_cross_entropy_with_logits(logits, is_text, weight)


def study_loss(answers: Tensor, targets: Tensor) -> Tensor:
    logits, heat, weight = answers[:, :1], targets[:, :1], targets[:, -1:]
    wrongness = binary_cross_entropy_with_logits(logits, heat, weight)
    found, core = logits.sigmoid() * weight, heat * weight
    overlap = 2 * (found * heat).sum() / (found.sum() + core.sum() + 1)
    misfit = smooth_l1_loss(answers[:, 1:], targets[:, 1:-1], reduction="none", beta=0.03)
    return 10 * wrongness + (1 - overlap) + 2 * (misfit * core).sum() / (core.sum() + 1)


def train(photos: Photos, seed: int, steps: int) -> tuple[Glance, Study]:
    torch.manual_seed(seed)
    cv2.setNumThreads(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.backends.cudnn.benchmark = True
    glance, study = Glance(), Study()
    both = torch.nn.ModuleList([glance, study]).to(device)
    both.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(both.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    drawers = max(1, (os.cpu_count() or 1) - 1)
    lessons = Lessons(photos, seed, steps * BATCH)
    start, recent = time.monotonic(), torch.zeros(2, device=device)
    for step, batch in enumerate(DataLoader(lessons, BATCH, num_workers=drawers), start=1):
        pixels, targets = centred(batch[0].to(device)), batch[1].to(device).float()
        losses = torch.stack([glance_loss(glance(pixels), targets), study_loss(study(pixels), targets)])
        optimiser.zero_grad()
        torch.autograd.backward(losses.sum())
        optimiser.step()
        schedule.step()
        recent += losses.detach() / REPORT_EVERY
        if step % REPORT_EVERY == 0:
            seconds = time.monotonic() - start
            print(
                f"{step}/{steps}, {seconds:.0f} s: glance {recent[0]:.4f}, study {recent[1]:.4f}", flush=True
            )
            recent.zero_()
    return glance, study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=STEPS, help=f"of {BATCH} pictures each")
    parser.add_argument("--output", type=Path, default=MODELS, help="the folder to write the models into")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    glance, study = train(Photos.load(data_folder()), arguments.seed, arguments.steps)
    export(glance, arguments.output / GLANCE_MODEL)
    export(study, arguments.output / STUDY_MODEL)


if __name__ == "__main__":
    main()
