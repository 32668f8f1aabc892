"""The fonts that training and benchmarks draw with, all from Debian. `make fonts` installs them."""

from functools import cache
from pathlib import Path

_FOLDER = Path("/usr/share/fonts")
_TRAINING = (
    "opentype/cabin/*.otf",
    "opentype/dancingscript/*.otf",
    "opentype/ebgaramond/EBGaramond12-[RI]*.otf",
    "opentype/league-spartan/*.otf",
    "opentype/lobster/*.otf",
    "opentype/urw-base35/[CNPU]*.otf",
    "truetype/comfortaa/*.ttf",
    "truetype/dejavu/DejaVuS*.ttf",
    "truetype/freefont/*.ttf",
    "truetype/liberation2/*.ttf",
    "truetype/open-sans/*.ttf",
    "truetype/quicksand/*.ttf",
    "truetype/roboto/**/*.ttf",
)
# No model is trained or tuned on these families.
_HELD_OUT = (
    "opentype/cantarell/Cantarell-[BR]*.otf",
    "truetype/crosextra/Caladea-*.ttf",
    "truetype/oxygen/Oxygen-Sans*.ttf",
    "truetype/paratype/PT[FS][57][56]F.ttf",
)


@cache
def training_fonts() -> list[Path]:
    """Fonts with Latin letters."""
    return find_fonts(*_TRAINING)


@cache
def held_out_fonts() -> list[Path]:
    return find_fonts(*_HELD_OUT)


def find_fonts(*patterns: str) -> list[Path]:
    """The files that match, in a fixed order. A missing family would silently change a seeded result."""
    found = [sorted(_FOLDER.glob(pattern)) for pattern in patterns]
    for pattern, paths in zip(patterns, found, strict=True):
        if not paths:
            raise SystemExit(f"No font matches {_FOLDER / pattern}. Run `make fonts`.")
    return [path for paths in found for path in paths]
