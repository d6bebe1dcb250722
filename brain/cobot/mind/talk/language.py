"""The language files: what the bots say, what they understand, and what they call places and plays.

`languages/en.txt` explains the format. It has every line, so it also says which lines and blanks there are.
"""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, ValidationInfo

from cobot.social.diagrams.plays.facts import Moment
from cobot.support.errors import CobotError, one_line, printable
from cobot.support.files import errors_naming, expanded, read_at_most

ENGLISH = "en"
SAY, HEAR, NAMES = "say", "hear", "names"
MAX_FILE_BYTES = 1 << 20
MAX_WORDING = 100  # characters
VOICES = ("bold", "calm")
_BLANK = re.compile(r"\{(\w*)\}")
_PLAY_BLANKS = {"site", "route", "place"}

Language = dict[tuple[str, str], list[str]]
"""The wordings of each line, by its section and key."""


class Name(NamedTuple):
    """That of a place, a play or a gun, which a language may translate."""

    english: str


class Line(NamedTuple):
    """Something to say, in no language yet."""

    key: str
    blanks: "Blanks" = MappingProxyType({})


Blanks = Mapping[str, str | int | Name | Line]


def parse(text: str, english: Language | None = None) -> Language:
    """With `english`, a key or a blank that it lacks is an error."""
    language: Language = {}
    section = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        try:
            if heading := re.fullmatch(r"\[(.*)\]", line):
                if (section := heading[1].strip().lower()) not in (SAY, HEAR, NAMES):
                    raise CobotError(f"the sections are [{SAY}], [{HEAR}] and [{NAMES}]")
            elif line and not line.startswith(("#", "//")):
                key, wordings = _entry(section, line)
                if (section, key) in language:
                    raise CobotError(f"{key} is given twice")
                _check(section, key, wordings, english)
                language[section, key] = wordings
        except CobotError as error:
            raise CobotError(f"line {number}: {printable(str(error))}") from None
    return language


def _entry(section: str, line: str) -> tuple[str, list[str]]:
    key, equals, rest = line.partition("=")
    wordings = [" ".join(wording.split()) for wording in rest.split("|")]
    if not section:
        raise CobotError(f"a heading such as [{SAY}] must come first")
    if not (equals and key.strip() and all(wordings)):
        raise CobotError("expected `key = wording | another wording`")
    if max(map(len, wordings)) > MAX_WORDING:
        raise CobotError(f"a wording is longer than {MAX_WORDING} characters")
    return key.strip().lower(), [_BLANK.sub(lambda blank: blank[0].lower(), each) for each in wordings]


def _check(section: str, key: str, wordings: list[str], english: Language | None) -> None:
    if english is None:
        return
    stem, dot, voice = key.partition(".")
    if section == NAMES:
        allowed: set[str] = set()
    elif dot and (section != SAY or voice not in VOICES):
        raise CobotError(f"only a key of [{SAY}] may have an ending, which is .{' or .'.join(VOICES)}")
    elif section == SAY and stem.partition("_")[0] in tuple(Moment):
        allowed = _PLAY_BLANKS
    elif (section, stem) in english:
        allowed = set(_BLANK.findall(" ".join(english[section, stem])))
    else:
        near = get_close_matches(stem, [known for part, known in english if part == section], 1)
        raise CobotError(
            f"[{section}] has no key {stem[:40]}" + "".join(f" (did you mean {n}?)" for n in near)
        )
    for wording in wordings:
        if not allowed.issuperset(_BLANK.findall(wording)) or re.search("[{}]", _BLANK.sub("", wording)):
            blanks = " ".join(f"{{{blank}}}" for blank in sorted(allowed)) or "none"
            raise CobotError(f'"{wording}" has a wrong blank; {key} takes: {blanks}')


@lru_cache(maxsize=1)
def shipped() -> dict[str, Language]:
    folder = files(__package__) / "languages"
    texts = {file.name.removesuffix(".txt"): file.read_text("utf-8") for file in folder.iterdir()}
    english = parse(texts.pop(ENGLISH))
    return {ENGLISH: english} | {code: parse(texts[code], english) for code in sorted(texts)}


def read_folder(folder: Path) -> dict[str, str]:
    """The checked text of each of an admin's files, by its language's code."""
    texts = {}
    for file in sorted(each for each in folder.iterdir() if each.suffix.lower() == ".txt"):
        with errors_naming(file):
            data = read_at_most(file, MAX_FILE_BYTES)
            try:
                text = texts[file.stem.lower()] = data.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                number = error.object[: error.start].count(b"\n") + 1
                raise CobotError(f"line {number} is not UTF-8: save the file with that encoding") from None
            parse(text, shipped()[ENGLISH])
    return texts


def _read_setting(given: object, info: ValidationInfo) -> object:
    """A recording holds the texts in the folder's place, so that it replays without them."""
    try:
        if isinstance(given, str | Path):
            return read_folder(Path((info.context or {}).get("folder", ""), expanded(given)))
        for text in given.values() if isinstance(given, dict) else ():
            parse(str(text), shipped()[ENGLISH])
    except (CobotError, OSError) as error:
        raise ValueError(one_line(error)) from error
    return given


LanguageFiles = Annotated[dict[str, str], BeforeValidator(_read_setting)]


class Languages:
    """The shipped languages, with an admin's lines laid over them."""

    def __init__(self, own: Iterable[tuple[str, str]] = ()) -> None:
        self._all = dict(shipped())
        for code, text in own:
            lines = parse(text, shipped()[ENGLISH])
            # An admin's line replaces the shipped one in every voice.
            kept = {
                (section, key): wordings
                for (section, key), wordings in self._all.get(code, {}).items()
                if (section, key.partition(".")[0]) not in lines
            }
            self._all[code] = kept | lines

    def choose(self, wishes: str) -> str:
        """The first of a player's wishes, such as "pt-BR en", that there is a file for."""
        codes = [code for wish in wishes.lower().split() for code in (wish, re.split("[-_]", wish)[0])]
        return next((code for code in codes if code in self._all), ENGLISH)

    def word(self, line: Line, code: str, voice: str = "", turn: int = 0) -> str:
        """`turn` picks among the line's wordings. A play with no line of its own gets that of its moment."""
        wordings = next(
            language[SAY, key]
            for stem in (line.key, line.key.partition("_")[0])
            for language in (self._all[code], self._all[ENGLISH])
            for key in (f"{stem}.{voice}", stem)
            if (SAY, key) in language
        )

        def filled(blank: re.Match[str]) -> str:
            value = line.blanks[blank[1]]
            if isinstance(value, Name):
                return self._spellings(value.english, code)[0]
            return self.word(value, code) if isinstance(value, Line) else str(value)

        return _BLANK.sub(filled, wordings[turn % len(wordings)])

    def phrases(self, sites: list[str], bots: list[str]) -> dict[str, tuple[str, str]]:
        """Each line that bots understand, in any language: its key, and the site or the bot that it names."""
        plain: dict[str, tuple[str, str]] = {}
        naming: dict[str, tuple[str, str]] = {}
        for code, language in self._all.items():
            for (section, key), wordings in language.items():
                for wording in wordings if section == HEAR else ():
                    if "{bot}" in wording:
                        naming |= {wording.replace("{bot}", bot): (key, bot) for bot in bots}
                    elif "{site}" in wording:
                        for site in sites:
                            for spelling in (site, *self._spellings(site, code)):
                                plain.setdefault(wording.replace("{site}", spelling.lower()), (key, site))
                    else:
                        plain.setdefault(wording, (key, ""))
        return plain | naming | plain

    def _spellings(self, name: str, code: str) -> list[str]:
        key = NAMES, name.lower()
        return self._all[code].get(key) or self._all[ENGLISH].get(key) or [name]


@lru_cache(maxsize=4)
def languages_with(own: tuple[tuple[str, str], ...]) -> Languages:
    return Languages(own)
