"""How far a share measured on a limited number of tries can be trusted."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(successes: float, tries: float, z: float = Z_95) -> tuple[float, float] | None:
    """The Wilson score interval of successes / tries, 95% by default. None without any tries.

    SciPy's takes only whole counts, and importing it or statsmodels would double the time that a report takes.
    """
    if tries <= 0:
        return None
    centre = successes + z * z / 2
    margin = z * sqrt(successes * (tries - successes) / tries + z * z / 4)
    low, high = (centre - margin) / (tries + z * z), (centre + margin) / (tries + z * z)
    return 0.0 if successes == 0 else low, 1.0 if successes == tries else high


def scaled_count(seen: float, rate: float) -> tuple[float, float]:
    """The 95% score interval of a count, of which each was seen with the chance `rate`."""
    spread = Z_95**2 * (1 - rate)
    centre, margin = seen + spread / 2, sqrt(spread * (seen + spread / 4))
    return (centre - margin) / rate, (centre + margin) / rate
