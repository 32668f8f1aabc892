"""What a user typed, taken apart."""

import re
from dataclasses import dataclass

from ..errors import UsageError
from ..folding import fold, terms_of

LONGEST_QUERY = 200
_PIECE = re.compile(r"[\"“”„«]([^\"“”„«»]*)[\"“”»]|([^\s\"“”„«»]+)")


@dataclass(frozen=True)
class Phrase:
    """Folded words to find together."""

    words: tuple[str, ...] = ()
    # The runs of those words that were in quotes.
    quoted: tuple[tuple[str, ...], ...] = ()

    @property
    def joined(self) -> str:
        return "".join(self.words)

    @property
    def is_exact(self) -> bool:
        return self.quoted == (self.words,)

    def is_quoted(self, word: str) -> bool:
        return any(word in run for run in self.quoted)


@dataclass(frozen=True)
class Query:
    wanted: Phrase
    near: Phrase | None = None


def parse(text: str) -> Query:
    """`near` is a word like any other in quotes, or with nothing on one side. An open quote is ignored."""
    if len(text) > LONGEST_QUERY:
        raise UsageError(f"A query may have at most {LONGEST_QUERY} characters.")
    pieces = [(quoted, plain) for quoted, plain in _PIECE.findall(text) if fold(quoted + plain)]
    for at, (_, plain) in enumerate(pieces[1:-1], 1):
        if plain.casefold() == "near":
            return Query(_phrase(pieces[:at]), _phrase(pieces[at + 1 :]))
    return Query(_phrase(pieces))


def _phrase(pieces: list[tuple[str, str]]) -> Phrase:
    words = tuple(word for quoted, plain in pieces for word in terms_of(quoted + plain))
    return Phrase(words, tuple(tuple(terms_of(quoted)) for quoted, _ in pieces if quoted))
