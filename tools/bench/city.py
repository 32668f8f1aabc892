"""A city's survey and a tenth of it, through the real import, store and sign code, with crops off."""

import streettext

from .harness.tables import print_table
from .harness.town import CITY, STAGES, town


def main() -> None:
    (small, tenth), (large, whole) = town(CITY // 10), town(CITY)
    for survey in (small, large):
        print(f"- {streettext.info(survey)} {survey.stat().st_size / 1e9:.1f} GB.")
    print()
    rows = [(stage, *tenth[stage], *whole[stage], whole[stage][1] / tenth[stage][1]) for stage in STAGES]
    measures = [f"{cost}, {size}" for size in ("tenth", "whole") for cost in ("Seconds", "Core-s", "Peak MB")]
    print_table("Each stage in a process of its own", ("Stage", *measures, "Core-s, whole ÷ tenth"), rows)
