"""Divides files into groups of about one size, cutting as few ties as it can."""

from __future__ import annotations

import math
from collections.abc import Mapping

# How much larger than an even share a group may grow, to keep coupled files together.
_SLACK = 1.25
# For each file, how tightly it is tied to each other one.
Ties = Mapping[str, Mapping[str, float]]


def partition(ties: Ties, count: int) -> list[list[str]]:
    """Exactly `count` groups: the tightest clusters are packed whole, then single files move."""
    limit = math.ceil(len(ties) / count * _SLACK)
    groups: list[list[str]] = [[] for _ in range(count)]
    for cluster in sorted(_clusters(ties, count, limit), key=len, reverse=True):
        min(groups, key=len).extend(cluster)
    while _improve(ties, groups, limit):
        pass
    return sorted(map(sorted, groups))


def _clusters(ties: Ties, count: int, limit: int) -> list[list[str]]:
    clusters = [[path] for path in sorted(ties)]
    while len(clusters) > count:
        index = {path: number for number, cluster in enumerate(clusters) for path in cluster}
        between: dict[tuple[int, int], float] = {}
        for path, number in index.items():
            for other, strength in ties[path].items():
                pair = number, index[other]
                if number < index[other] and len(clusters[number] + clusters[pair[1]]) <= limit:
                    between[pair] = between.get(pair, 0) + strength
        if not between:
            break
        kept, joined = max(between, key=lambda p: between[p] / len(clusters[p[0]] + clusters[p[1]]))
        clusters[kept] += clusters.pop(joined)
    return clusters


def _improve(ties: Ties, groups: list[list[str]], limit: int) -> bool:
    """Move each file to the group that pulls it most, if that has room. Whether any moved."""
    moved = False
    for home in groups:
        for path in list(home):
            places = [home, *(group for group in groups if len(group) < limit)]
            best = max(places, key=lambda g: math.fsum(ties[path].get(other, 0) for other in g))
            if best is not home and len(home) > 1:
                home.remove(path)
                best.append(path)
                moved = True
    return moved
