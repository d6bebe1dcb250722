"""Short names of places, for chat: those of the server's .nav file, or else the atlas's cut down."""

import re
from collections import Counter

import numpy as np

from cobot.mind.talk.language import Line, Name
from cobot.wire.messages import NamedArea
from cobot.world.atlas import Atlas
from cobot.world.compiled import Array

NAV_REACH = 150.0  # from a named area, within which a spot takes its name
_BAKED = re.compile(r".*\b(tunnel|hall|alley|yard|long|outside)(?: to| by)? (.+)")
_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def short(name: str) -> Name:
    """For example, "BombsiteA" is "A", "WineCellar" is "wine cellar", and "hostages 2" is "hostages"."""
    words = [word for word in _WORD_GAP.sub(" ", name).split() if word.lower() != "bombsite"]
    words = words[:1] + [word for word in words[1:] if not word.isdigit()]
    return Name(" ".join(word if word.isupper() else word.lower() for word in words))


def is_site(name: Name) -> bool:
    return len(name.english) == 1


class PlaceNames:
    def __init__(self, atlas: Atlas, areas: list[NamedArea]) -> None:
        self._atlas, self._names = atlas, [area.name for area in areas]
        corners = np.array([(area.corner, area.opposite) for area in areas]).reshape(-1, 2, 3)
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)

    def at(self, spot: int) -> Name | Line:
        """Such as "double doors", "B tunnel" or "CT spawn side"."""
        kind, landmark = self._parts(spot)
        if landmark is None:
            return kind
        if is_site(landmark):
            return Line("part_of_site", {"site": landmark, "place": kind})
        return Line("near", {"place": landmark})

    def landmark(self, place: str) -> Name:
        """The objective or spawn that one of the atlas's places is named for."""
        baked = _BAKED.fullmatch(place)
        return short(baked[2] if baked else place)

    def route(self, site: Name, spots: Array) -> Name | Line:
        """Where most of the way's second half lies, after a bomb site's letter: "market", or "B tunnel"."""
        sampled = spots[len(spots) // 2 :: max(len(spots) // 16, 1)].tolist()
        passed = Counter(self._parts(spot)[0] for spot in reversed(sampled))
        ways = [name for name, _ in passed.most_common() if name != site and "spawn" not in name.english]
        if not (ways := [name for name in ways if not is_site(name)]):
            return site
        return Line("part_of_site", {"site": site, "place": ways[0]}) if is_site(site) else ways[0]

    def _parts(self, spot: int) -> tuple[Name, Name | None]:
        """The place's own name, and the landmark that it is named for if it has only a baked name."""
        if self._names:
            pos = self._atlas.spot_pos[spot]
            gaps = np.linalg.norm(np.maximum(np.maximum(self._low - pos, pos - self._high), 0), axis=1)
            if gaps.min() < NAV_REACH:
                return short(self._names[int(gaps.argmin())]), None
        name = self._atlas.places[int(self._atlas.spot_place[spot])]
        baked = _BAKED.fullmatch(name)
        return (Name(baked[1]), short(baked[2])) if baked else (short(name), None)
