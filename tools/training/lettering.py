"""Lines of made-up words, in many scripts and fonts, as ink: 0 for none, 255 for full."""

import re
import string
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from streettext.core.pixels.picture import Pixels
from tools.fonts import find_fonts, training_fonts

from .chance import Chance

EM = 44
PAD = EM // 2  # round a glyph, for its overhangs


def _letters(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


@dataclass(frozen=True)
class Script:
    name: str
    share: float
    consonants: str
    vowels: str
    fonts: tuple[str, ...] = ()  # besides, for Latin, all the training fonts
    longest_word: int = 10
    joined: bool = False  # whether letters change their shapes with their neighbours


_EUROPEAN = ("truetype/open-sans/*.ttf", "truetype/liberation2/*.ttf", "truetype/dejavu/DejaVuS*.ttf")
_HAN_FONT = "truetype/wqy/wqy-microhei.ttc"
_KOREAN = ("truetype/nanum/NanumSquare[BR].ttf", _HAN_FONT)
_HAN = _letters(0x4E00, 0x9FA5)
_HANGUL = "가나다라마바사서울국식당병원약학교길동문", "은행점집역로시장화전한명품빌딩"
_DEVANAGARI = "कखगचजटडतदनपबभमयरलवशसह", "ािीुेो"
LATIN = Script(
    "Latin", 84, "bbcccdddffgghhhjkkllllmmnnnnnppqrrrrrssssstttttvwxyz", "aaaaaeeeeeeeiiiioooouuuéèäöüáy",
    ("truetype/roadgeek/*.ttf", "truetype/lato/Lato-[BRS]*.ttf"),
)  # fmt: skip
SCRIPTS = (
    LATIN,
    Script("Cyrillic", 2.5, "бвгджзйклмнпрстфхцчшщь", "аеиоуыюя", _EUROPEAN),
    Script("Greek", 1, "βγδζθκλμνξπρστφχψ", "αεηιουωάέ", _EUROPEAN),
    Script("Han", 4, _HAN[::7], _HAN[3::7], (_HAN_FONT,), 5),
    Script("Kana", 1.5, _letters(0x3042, 0x3093), _letters(0x30A2, 0x30F3), (_HAN_FONT,), 6),
    Script("Hangul", 2, *_HANGUL, _KOREAN, 5),
    Script("Arabic", 2, "بتجحدرسشصطعفقكلمنه", "اوي", ("truetype/noto/Noto*Arabic-*.ttf",), 6, True),
    Script("Hebrew", 1, "בגדהזחטכלמנסעפצקרשת", "אוי", ("truetype/noto/NotoS*Hebrew-*.ttf",), 6, True),
    Script("Thai", 1, "กขคงจชดตทนบปผพมยรลวสหอ", "าเะแิีุั", ("truetype/noto/Noto*[sfd]Thai-*.ttf",), 10, True),
    Script("Devanagari", 1, *_DEVANAGARI, ("truetype/noto/Noto*Devanagari-*.ttf",), 7, True),
)
_UNUSUAL = re.compile("Italic|Oblique|Mono|Thin|Light|Serif|Roman|C059|P052|Garamond")
# Arrows, stars, telephones and the like: they stand on signs, but are not text.
SYMBOLS = "←↑→↓↖↗↰↱⇦⇧⇨▲►▼◄◆●■★☀☂☎☕☺♠♣♥♦♻♿⚓⚠✂✈✉✔✚✿❄❖➔➜➤"


@cache
def fonts_of(script: Script) -> list[Path]:
    return find_fonts(*script.fonts) + (training_fonts() if script is LATIN else [])


def _pick_font(chance: Chance, script: Script) -> Path:
    """Most signs are set in plain, sturdy type, so an unusual face is thrown back once."""
    font = chance.choice(fonts_of(script))
    return chance.choice(fonts_of(script)) if _UNUSUAL.search(font.name) else font


@dataclass(frozen=True)
class Lettering:
    """One way of writing, which the lines of a sign may share."""

    script: Script
    font: Path
    capitals: bool
    spacing: float  # between letters, in pixels

    @classmethod
    def pick(cls, chance: Chance) -> "Lettering":
        (script,) = chance.choices(SCRIPTS, [script.share for script in SCRIPTS])
        spacing = chance.scale(0.08, 0.6) if chance.happens(0.22) else chance.uniform(-0.04, 0.06)
        return cls(script, _pick_font(chance, script), chance.happens(0.55), spacing * EM)

    def phrase(self, chance: Chance) -> str:
        (count,) = chance.choices((1, 2, 3, 4), (10, 6, 3, 1))
        phrase = " ".join(self._word(chance) for _ in range(count))
        return phrase.upper() if self.capitals else chance.choice((phrase, phrase.title(), phrase.title()))

    def write(self, text: str) -> Pixels:
        """The text's ink, cropped to it."""
        glyphs = [_glyph(self.font, piece) for piece in ([text] if self.script.joined else text)]
        starts = np.cumsum([0, *(advance + self.spacing for _, advance in glyphs[:-1])]).clip(0).astype(int)
        ink = np.zeros((2 * EM, starts.max() + max(glyph.shape[1] for glyph, _ in glyphs)), np.uint8)
        for start, (glyph, _) in zip(starts, glyphs, strict=True):
            place = ink[:, start : start + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
        left, top, width, height = cv2.boundingRect(ink)
        return ink[top : top + max(height, 1), left : left + max(width, 1)]

    def _word(self, chance: Chance) -> str:
        if self.script is LATIN and chance.happens(0.12):
            figures = chance.choices(string.digits * 3 + ".-:/%", k=chance.randint(1, 5))
            return "".join(figures) + str(chance.randrange(10))
        word, vowel = "", self.script is LATIN and chance.happens(0.3)
        for _ in range(chance.randint(2, self.script.longest_word)):
            word += chance.choice(self.script.vowels if vowel else self.script.consonants)
            vowel = not vowel and chance.happens(0.7)
        if self.script is LATIN and chance.happens(0.1):
            word += chance.choice((".", ",", "'s", " &", " -", "!", ".com"))
        return word


def house_number(chance: Chance) -> Pixels:
    text = str(int(chance.scale(2, 999))) + (chance.choice("ABab") if chance.happens(0.1) else "")
    return Lettering(LATIN, _pick_font(chance, LATIN), False, chance.uniform(0, 0.1) * EM).write(text)


def symbol(chance: Chance) -> Pixels:
    return Lettering(LATIN, _symbol_font(), False, 0).write(chance.choice(SYMBOLS))


@cache
def _symbol_font() -> Path:
    return find_fonts("truetype/dejavu/DejaVuSans.ttf")[0]


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, EM)


@lru_cache(maxsize=30_000)
def _glyph(path: Path, text: str) -> tuple[Pixels, float]:
    """Ink, and how far it moves the pen."""
    advance = _font(path).getlength(text)
    image = Image.new("L", (round(advance) + 2 * PAD, 2 * EM))
    ImageDraw.Draw(image).text((PAD, 1.4 * EM), text, 255, _font(path), "ls")
    return np.asarray(image), advance
