"""The shipped language files, and an admin's own."""

import pytest

from cobot.mind.settings import TeamSettings
from cobot.mind.talk.language import HEAR, SAY, Languages, Line, shipped
from cobot.service.settings import load_settings
from cobot.support.errors import CobotError
from mind.scripted_player import Game


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Saves a language file in the home folder, and gives the settings that a brain then has."""
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    (tmp_path / "languages").mkdir()

    def saved(name, content):
        (tmp_path / "languages" / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return load_settings().bots

    return saved


@pytest.mark.parametrize("code", ["ru", "pt", "es"])
def test_a_translation_has_every_line(code):
    needed = {(section, key) for section, key in shipped()["en"] if section == SAY and "." not in key}
    assert needed <= set(shipped()[code])


def test_no_phrase_has_two_meanings():
    meanings = {}
    for language in shipped().values():
        for (section, key), wordings in language.items():
            assert section != HEAR or all(meanings.setdefault(wording, key) == key for wording in wordings)


@pytest.mark.parametrize(
    ("wishes", "word"), [("ru en", "привет"), ("xx es", "hola"), ("PT-br en", "oi"), (" ", "hi")]
)
def test_a_player_reads_his_own_language_or_else_the_servers(wishes, word):
    assert Game(languages=wishes).settled().chat()[0].startswith(word)


def test_an_admins_file_as_notepad_saves_it_lies_over_the_shipped_lines(own):
    own("EN.TXT", "\ufeff[ Say ]\r\n  Yes_Follow=  aye,   {Player} \r\n")
    settings = own("de.txt", "[say]\nheard_roger = gut\n[hear]\nfollowme = mir nach")
    assert TeamSettings.model_validate_json(settings.model_dump_json()).languages == settings.languages
    languages, blanks = Languages(settings.languages.items()), {"player": "Sam"}
    assert languages.word(Line("heard_roger", blanks), "de") == "gut"
    assert languages.word(Line("yes_follow", blanks), "de", "bold") == "aye, Sam"
    assert languages.phrases([], [])["mir nach"] == ("followme", "")


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("[say]\n\nyes_folow = x", "line 3: .*did you mean yes_follow"),
        ("[say]\nyes_follow = {bot}", "line 2: .*takes: {player}"),
        ("[say]\nyes_follow = {player.__class__}", "line 2: .*wrong blank"),
        ("[say]\nsaving = a\nsaving = b", "line 3: saving is given twice"),
        ("[say]\nsaving = a |", "line 2: expected"),
        ("[say]\nsaving.loud = a", "line 2: .*.bold or .calm"),
        ("saving = a", "line 1: a heading"),
        ("[sya]", "line 1: the sections"),
        ("[say]\nsaving = " + "a" * 101, "line 2: .*longer"),
        ("[say]\nsaving = да".encode("cp1251"), "line 2 is not UTF-8"),
    ],
)
def test_a_broken_file_names_its_line(own, content, error):
    with pytest.raises(CobotError, match=f"ru.txt: {error}"):
        own("ru.txt", content)
