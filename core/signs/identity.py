"""Which old sign each new one is. A sign that keeps its id keeps the columns that users have added."""

import numpy as np
from scipy.spatial import KDTree

from ..survey.file import Survey
from .ground import Ground
from .grouping import Indices, best_of, numbered
from .names import agree
from .placing import NO_SIGN, Signs
from .region import Region, ids

# Another reading of the same images puts a sign within this of where it was.
SAME_PLACE_METRES = 3.0


def choose_ids(
    survey: Survey, region: Region, signs: Signs, reviewed: dict[int, int], ground: Ground
) -> Indices:
    """By its review; else by most of its words; else, if those were read again, by its place and text."""
    sign_ids = np.zeros(len(signs.text), dtype=np.int64)
    known = np.flatnonzero((signs.of != NO_SIGN) & (region.old_sign_id > 0))
    known = known[~np.isin(region.old_sign_id[known], list(reviewed.values()))]
    pair = numbered(signs.of[known], region.old_sign_id[known])
    heirs = known[best_of(numbered(region.old_sign_id[known]), np.bincount(pair)[pair])]
    sign_ids[signs.of[heirs]] = region.old_sign_id[heirs]
    sign_ids[list(reviewed)] = list(reviewed.values())
    _inherit_by_place(survey, set(region.old_signs) - set(sign_ids.tolist()), signs, sign_ids, ground)
    [highest] = survey.connection.execute(
        "SELECT max(seq) FROM sqlite_sequence WHERE name = 'signs'"
    ).fetchone()
    sign_ids[sign_ids == 0] = (highest or 0) + 1 + np.arange((sign_ids == 0).sum())
    return sign_ids


def _inherit_by_place(
    survey: Survey, unclaimed: set[int], signs: Signs, sign_ids: Indices, ground: Ground
) -> None:
    old = survey.connection.execute(
        """SELECT fid, text, longitude, latitude FROM signs
           WHERE fid IN (SELECT value FROM json_each(?)) AND review IS NULL""",
        (ids(unclaimed),),
    ).fetchall()
    if not old or sign_ids.all():
        return
    were, are = ground.to_metres([sign[2:] for sign in old]), np.column_stack([signs.x, signs.y])
    near = KDTree(were).sparse_distance_matrix(KDTree(are), SAME_PLACE_METRES, output_type="ndarray")
    taken = set()
    # The very same text first, and then the nearest.
    for was, now, _ in sorted(
        near.tolist(), key=lambda pair: (old[pair[0]]["text"] != signs.text[pair[1]], pair[2])
    ):
        text = old[was]["text"]
        if (
            was not in taken
            and not sign_ids[now]
            and (text == signs.text[now] or agree(text, signs.text[now]))
        ):
            sign_ids[now] = old[was]["fid"]
            taken.add(was)
