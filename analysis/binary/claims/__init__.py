"""Statements that may or may not be true of a lesson's data. They choose the film's sentences."""

from analysis.binary.claims.odds import OddsClaims
from analysis.claims import ClaimSet


class BinaryClaims(OddsClaims, ClaimSet):
    """The claims about the line, the outlier, the sigmoid and the odds, together."""
