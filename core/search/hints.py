"""What to offer when there is no query yet, or no hit."""

import math
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..survey.file import Survey
from .likeness import Wanted, shape
from .query import Phrase
from .vocabulary import vocabulary_of

_TERMS_CONSIDERED = 400
_TERMS_TO_COMPLETE = 50_000


def telling_words(survey: Survey, count: int) -> list[str]:
    """Long words that were read surely and more than once, though not everywhere."""
    captures = survey.count("captures")
    worth = {}
    words = (term for term in vocabulary_of(survey).terms if len(term) >= 4 and term.isalpha())
    for term in islice(words, _TERMS_CONSIDERED):
        if spelling := _best_spelling(survey, term):
            text, confidence, seen = spelling
            rarity = math.log(2 + captures / seen)
            worth[text] = confidence**4 * min(len(term), 8) * math.log(1 + seen) * rarity
    return sorted(worth, key=lambda text: -worth[text])[:count]


def near_words(survey: Survey, phrase: Phrase, count: int) -> list[str]:
    """Words a little beyond what a search forgives, or that begin with something like the query."""
    vocabulary, slips_of = vocabulary_of(survey), dict[str, float]()
    for word in dict.fromkeys([phrase.joined, *phrase.words]):
        reach = Wanted(word).slips + (len(word) > 1)
        slips_of |= {
            term: OSA.distance(word, term) / len(word) for term in vocabulary.within(shape(word), reach)
        }
        if len(word) >= 4:
            common = vocabulary.terms[:_TERMS_TO_COMPLETE]
            starts = [term[: len(word)] for term in common]
            for _, slips, at in process.extract(
                word, starts, scorer=OSA.distance, score_cutoff=1, limit=count
            ):
                slips_of.setdefault(common[at], slips / len(word))
    spellings = (_best_spelling(survey, term) for term in sorted(slips_of, key=slips_of.__getitem__))
    return [spelling[0] for spelling in islice(filter(None, spellings), count)]


def _best_spelling(survey: Survey, term: str) -> tuple[str, float, int] | None:
    """The term as it was most surely read, that confidence, and how often the term was read."""
    row = survey.connection.execute(
        """SELECT w.text, w.confidence, t.count
           FROM terms t JOIN words w ON w.term = t.term LEFT JOIN signs s ON s.fid = w.sign_id
           WHERE t.term = ? AND (s.review IS NULL OR (s.review = 'accepted' AND instr(s.text, w.text)))
           ORDER BY w.confidence DESC LIMIT 1""",
        (term,),
    ).fetchone()
    return row and (row["text"].strip(".,:;!?-'\"()"), row["confidence"], row["count"])
