"""Agreement coefficients for nominal ratings, with any number of categories and raters.

Each formula takes many data sets at once, one a row, so that a whole bootstrap is one call. It
gives NaN where it is undefined.
"""

import numpy as np

from attribution.intervals import Floats, ratio

__all__ = [
    "category_shares",
    "cohen_kappa",
    "fleiss_kappa",
    "gwet_ac1",
    "krippendorff_alpha",
    "observed_agreement",
    "tally",
]

# The columns of a tally. Two blocks with a column a category follow: shares, then paired ratings.
_RATED, _PAIRED, _AGREEMENT, _MISMATCHES, _BLOCKS = range(5)


def tally(counts: Floats) -> Floats:
    """What each unit adds to the sums that the formulas take.

    `counts[unit, category]` is how many raters put that unit in that category.
    """
    raters = counts.sum(axis=1)
    paired = raters >= 2
    mismatches = (counts * (raters[:, np.newaxis] - counts)).sum(axis=1) / np.maximum(raters - 1, 1)
    return np.column_stack(
        [
            raters >= 1,
            paired,
            paired * (1 - mismatches / np.maximum(raters, 1)),
            mismatches,
            counts / np.maximum(raters, 1)[:, np.newaxis],
            counts * paired[:, np.newaxis],
        ]
    )


def observed_agreement(sums: Floats) -> Floats:
    """The share of a unit's pairs of raters who agree, as a mean over units."""
    return ratio(sums[:, _AGREEMENT], sums[:, _PAIRED])


def category_shares(sums: Floats) -> Floats:
    """Each category's share of a unit's ratings, as a mean over units: a column a category."""
    shares, _ = np.hsplit(sums[:, _BLOCKS:], 2)
    return ratio(shares, sums[:, [_RATED]])


def krippendorff_alpha(sums: Floats) -> Floats:
    _, ratings = np.hsplit(sums[:, _BLOCKS:], 2)
    total = ratings.sum(axis=1)
    by_chance = (ratings * (total[:, np.newaxis] - ratings)).sum(axis=1)
    return 1 - ratio((total - 1) * sums[:, _MISMATCHES], by_chance)


def fleiss_kappa(sums: Floats) -> Floats:
    return _beyond_chance(observed_agreement(sums), (category_shares(sums) ** 2).sum(axis=1))


def gwet_ac1(sums: Floats) -> Floats:
    shares = category_shares(sums)
    by_chance = (shares * (1 - shares)).sum(axis=1) / (shares.shape[1] - 1)
    return _beyond_chance(observed_agreement(sums), by_chance)


def cohen_kappa(tables: Floats) -> Floats:
    """`tables[data set, i, j]` counts the units that one rater put in i and the other in j."""
    # Whole numbers until the one division, so that swapping the raters changes no digit.
    units = tables.sum(axis=(1, 2))
    by_chance = (tables.sum(axis=1) * tables.sum(axis=2)).sum(axis=1)
    return ratio(units * np.trace(tables, axis1=1, axis2=2) - by_chance, units**2 - by_chance)


def _beyond_chance(observed: Floats, by_chance: Floats) -> Floats:
    return ratio(observed - by_chance, 1 - by_chance)
