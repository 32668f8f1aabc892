"""Muon for the convolutions that mix channels, and AdamW for the rest."""

import torch
from torch import nn
from torch.optim.lr_scheduler import LambdaLR

LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.03
WARM_UP = 0.03  # of the steps
FEWEST_CHANNELS = 16


class Optimiser:
    def __init__(self, network: nn.Module, steps: int) -> None:
        parameters = list(network.parameters())
        self._kernels = [each for each in parameters if _mixes_channels(each)]
        others = [each for each in parameters if not _mixes_channels(each)]
        # PyTorch's Muon takes only matrices. These share their memory with the kernels.
        self._matrices = [_as_matrix(kernel.detach()) for kernel in self._kernels]
        self._optimisers = (
            torch.optim.Muon(self._matrices, LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True),
        )

        def up_then_down(step: int) -> float:
            return min((step + 1) / steps / WARM_UP, 1 - step / steps)

        self._schedules = [LambdaLR(optimiser, up_then_down) for optimiser in self._optimisers]

    def step(self) -> None:
        for matrix, kernel in zip(self._matrices, self._kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser, schedule in zip(self._optimisers, self._schedules, strict=True):
            optimiser.step()
            schedule.step()


def _mixes_channels(parameter: torch.Tensor) -> bool:
    return parameter.ndim == 4 and min(parameter.shape[:2]) >= FEWEST_CHANNELS


def _as_matrix(kernel: torch.Tensor) -> torch.Tensor:
    """A view of a kernel that is stored channels last, with a row for each output channel."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
