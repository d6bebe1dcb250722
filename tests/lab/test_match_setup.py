"""Who plays, and the copy of the server that they play on."""

import pickle
import shutil
from pathlib import Path

import pytest

from cobot.lab.host import folder
from cobot.lab.matches import game
from cobot.lab.matches.contestants import Cobot, Nobody, Yapb, Zbot, parse_who
from cobot.service.settings import load_settings
from cobot.support.errors import CobotError


@pytest.mark.parametrize(
    ("who", "expected"),
    [("yapb:4", Yapb(4)), ("zbot:0", Zbot(0)), ("none", Nobody()), ("cobot", Cobot("expert"))],
)
def test_plain_contestants(who, expected):
    assert pickle.loads(pickle.dumps(parse_who(who))) == expected


def test_cobots_options_combine_and_win_over_its_profile(tmp_path):
    profile = tmp_path / "profile.toml"
    profile.write_bytes(b"\xef\xbb\xbfteamwork = false\r\n")
    assert not parse_who(f"cobot:profile={profile}").settings.teamwork
    assert parse_who(f"cobot:teamwork=true,profile={profile}").settings.teamwork
    cobot = parse_who("cobot:solo,level=hard,brain=my.module:Mind")
    assert (cobot.settings.teamwork, cobot.level, cobot.brain) == (False, "hard", "my.module:Mind")


def test_a_profile_finds_its_models_beside_it_and_an_option_in_the_working_folder(tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).parents[1] / "released" / "0.1.0", tmp_path / "my team")
    (folder / "profile.toml").write_text('[bots.social]\ndetector = "detector.npz"')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    served = load_settings(folder / "profile.toml").bots
    assert served.social.detector
    assert parse_who("cobot:profile=~/my team/profile.toml").settings == served
    assert parse_who("cobot:profile=my team/profile.toml,detector=my team/detector.npz").settings == served


def test_an_option_can_be_a_list():
    team = parse_who("cobot:social.cast=crude+probing,tactics.style.grenades=flashbang").settings
    assert (team.social.cast, team.tactics.style.grenades) == (("crude", "probing"), ("flashbang",))


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        ("yapb:5", "yapb:0-4"),
        ("zbot", "zbot:0-3"),
        ("", "no contestant"),
        ("cobot:level=god", "no level"),
        ("cobot:level=101%", "no level"),
        ("cobot:level=70", "no level"),
        ("cobot:fly", "NAME=VALUE"),
        ("cobot:fly=1", "no such option"),
        ("cobot:tricksters=0", "did you mean social.tricksters"),
        ("cobot:teamwork=maybe", "boolean"),
        ("cobot:solo,teamwork.more=1", "no option"),
        ("cobot:profile=missing.toml", "cannot read the profile"),
    ],
)
def test_a_bad_contestant_is_explained(who, cause):
    with pytest.raises(CobotError, match=cause):
        parse_who(who)


@pytest.mark.parametrize("cvars", [{"a;quit": "1"}, {"a": '1";quit'}, {"a": "1\nquit"}, {"quit": ""}])
def test_a_cvar_cannot_carry_a_command(cvars):
    with pytest.raises(CobotError, match="not a cvar"):
        game.cvar_commands(cvars)


def test_the_copy_is_tamed_and_the_users_folder_is_unchanged(tmp_path):
    source, copy = tmp_path / "server", tmp_path / "copy"
    files = {
        "cstrike/server.cfg": b"sv_lan 0\n",
        "cstrike/maps/one.bsp": b"map",
        "cstrike/maps/one.nav": b"mesh",
        "cstrike/maps/two.nav": b"mesh",
        "cstrike/addons/yapb/conf/yapb.cfg": b'\xef\xbb\xbfyb_graph_url "example.org"\r\nyb_chat "0"',
        "elsewhere/game_init.cfg": b'bot_enable "0"\n',
    }
    for name, content in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(content)
    (source / "cstrike/game_init.cfg").symlink_to(source / "elsewhere/game_init.cfg")
    (source / "cstrike/loop").symlink_to(source)

    folder.copy_server(source, copy, ["one"])
    folder.configure_yapb(copy)
    folder.enable_zbot(copy)
    (copy / "cstrike/maps/one.nav").write_text("learned again")

    assert {name: (source / name).read_bytes() for name in files} == files
    assert sorted(path.name for path in (copy / "cstrike/maps").iterdir()) == ["one.bsp", "one.nav"]
    settings = (copy / folder.YAPB / "conf/yapb.cfg").read_text().splitlines()
    assert {'yb_chat "0"', 'yb_graph_url ""'} < set(settings)
    assert "example.org" not in str(settings)
    assert "127.0.0.1" in (copy / folder.YAPB / "conf/custom.cfg").read_text()
    assert (copy / "cstrike/game_init.cfg").read_text() == 'bot_enable "1"\n'
    assert "sv_lan 1" in (copy / "cstrike/server.cfg").read_text()
