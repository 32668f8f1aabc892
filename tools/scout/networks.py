"""The three networks. Channels come in eights and strides come early, which suits onnxruntime on AVX2."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, pixel_shuffle

from streettext.core.text.scout.maps import GLANCE_STRIDE, Maps

# Training starts from the belief that text is rare.
FIRST_LOGIT = -3.0
NOISE_FLOOR = 2.0  # grey levels


def _layer(before: int, after: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class _Residual(nn.Module):
    """Adds a correction: a full 3×3 one, or with `reach` a far cheaper one that looks channel by channel."""

    def __init__(self, channels: int, reach: int | None = None) -> None:
        super().__init__()
        look = nn.Conv2d(
            channels, channels, reach or 3, padding=(reach or 3) // 2, groups=channels if reach else 1
        )
        mix = [nn.Conv2d(channels, channels, 1, bias=False), nn.BatchNorm2d(channels)] if reach else []
        self.correction = nn.Sequential(look, nn.BatchNorm2d(channels), *mix)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(self.correction(features) + features)


def _head(before: int, after: int, heats: int) -> nn.Conv2d:
    head = nn.Conv2d(before, after, 1)
    with torch.no_grad():
        head.weight *= 0.1
        head.get_parameter("bias").zero_()[:heats] = FIRST_LOGIT
    return head


class Glance(nn.Module):
    """Whether each 16-pixel cell holds some of a line."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(1, 16, kernel=6, stride=4),
            _layer(16, 24, stride=2),
            _Residual(24, reach=3),
            _layer(24, 48, kernel=2, stride=2),
            *(_Residual(48, reach=3) for _ in range(3)),
            _head(48, 1, heats=1),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        return self.layers(pixels)


class Study(nn.Module):
    """The `Maps` of each 2-pixel cell."""

    def __init__(self) -> None:
        super().__init__()
        self.quarter = nn.Sequential(_layer(1, 16, 4, stride=2), _layer(16, 32, stride=2), _Residual(32, 3))
        self.eighth = nn.Sequential(_layer(32, 48, stride=2), _Residual(48), _Residual(48, reach=3))
        self.sixteenth = nn.Sequential(
            _layer(48, 96, stride=2), *(_Residual(96, reach=5) for _ in range(4)), _layer(96, 48, kernel=1)
        )
        self.back_to_eighth = nn.Sequential(_Residual(48, 5), _Residual(48, 3), _layer(48, 32, kernel=1))
        self.back_to_quarter = nn.Sequential(
            _Residual(32, reach=3), _Residual(32, reach=3), _head(32, 4 * len(Maps._fields), heats=4)
        )

    def forward(self, pixels: Tensor) -> Tensor:
        quarter = self.quarter(pixels)
        eighth = self.eighth(quarter)
        eighth = self.back_to_eighth(eighth + interpolate(self.sixteenth(eighth), scale_factor=2))
        return pixel_shuffle(self.back_to_quarter(quarter + interpolate(eighth, scale_factor=2)), 2)


class Trace(nn.Module):
    """How likely each pixel of a straightened line is to be ink of that line."""

    def __init__(self) -> None:
        super().__init__()
        self.half_size = nn.Sequential(_layer(1, 24, kernel=6, stride=2), _Residual(24))
        self.quarter = nn.Sequential(_layer(24, 48, stride=2), _Residual(48), _Residual(48))
        self.eighth = nn.Sequential(
            _layer(48, 80, stride=2), _Residual(80), _Residual(80, 5), _Residual(80), _layer(80, 48, kernel=1)
        )
        self.back_to_quarter = nn.Sequential(_Residual(48), _Residual(48), _layer(48, 4 * 24, kernel=1))
        self.back_to_half = nn.Sequential(_Residual(24), _head(24, 4, heats=4))

    def forward(self, pixels: Tensor) -> Tensor:
        pixels = pixels - pixels.mean((2, 3), keepdim=True)
        half = self.half_size(pixels / (pixels.abs().mean((2, 3), keepdim=True) + NOISE_FLOOR))
        quarter = self.quarter(half)
        quarter = self.back_to_quarter(quarter + interpolate(self.eighth(quarter), scale_factor=2))
        return pixel_shuffle(self.back_to_half(half + pixel_shuffle(quarter, 2)), 2)


def centred(pixels: Tensor) -> Tensor:
    """Bytes as the networks take them. Their first normalisation sees to the scale."""
    return pixels.float() - 128


class _Bundled(nn.Module):
    """A network as the scout calls it: bytes in, and the heat as a probability."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> Tensor:
        answers = self.network(centred(pixels))
        return torch.cat([answers[:, :1].sigmoid(), answers[:, 1:]], dim=1)


def export(network: nn.Module, path: Path) -> None:
    example = torch.zeros(1, 1, 4 * GLANCE_STRIDE, 4 * GLANCE_STRIDE, dtype=torch.uint8)
    torch.onnx.export(
        _Bundled(network).cpu().eval(),
        (example,),
        path,
        input_names=["pixels"],
        output_names=["maps"],
        dynamic_axes={"pixels": {2: "height", 3: "width"}, "maps": {2: "rows", 3: "columns"}},
        opset_version=17,
        dynamo=False,
    )
