"""The radar's page in a real Chromium."""

import shutil

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from cobot.mind.events import FalseAction
from cobot.service.radar.server import Radar
from cobot.wire.messages import Role, Team
from service.watching import frames_of, opening, scripted_server, server
from talks import baiting

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<img src=x><b>&amp;"
PAINTED = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt-get install chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page()


@pytest.fixture
def page(tab):
    errors = []
    tab.set_viewport_size({"width": 1200, "height": 700})
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.goto("about:blank")
    assert not errors


def renamed(tick):
    names = (f"{MARKUP}{player.slot}" for player in tick.players or ())
    players = tick.players and [
        replace(p, name=n, identity=n) for p, n in zip(tick.players, names, strict=True)
    ]
    return replace(tick, players=players)


def test_a_recording_plays_pauses_scrubs_and_explains_with_names_as_text(page):
    with Radar(live=False) as radar:
        with server(make_spectator=radar.new_feed) as (_, ask):
            for tick in opening():
                ask(renamed(tick))
        frames, fetched = frames_of(radar), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(radar.url)
        scrub = page.get_by_label("Time")
        expect(scrub).not_to_have_value("0")
        page.get_by_role("button", name="Pause").click()
        paused_at = scrub.input_value()
        page.wait_for_timeout(500)
        assert scrub.input_value() == paused_at

        page.get_by_role("button", name="Previous negotiation").click()
        frame = frames[int(scrub.input_value())]
        expect(page.locator("#debate bdi")).to_have_text(frame["talks"][0]["bots"])
        bot = [player for player in frame["players"] if player.get("why")][-1]  # the last is drawn on top
        page.locator(f"#map [data-slot='{bot['slot']}'] circle").click()
        expect(page.locator("#why h2")).to_have_text(f"Why {MARKUP}{bot['slot']}")
        expect(page.locator("#why .chosen")).to_contain_text(
            bot["why"]["options"][bot["why"]["chosen"]]["name"]
        )
        expect(page.locator("#map .route")).to_have_count(sum("route" in each for each in frame["players"]))
        assert page.locator("#floor").evaluate(PAINTED)
        assert page.locator("#heat").evaluate(PAINTED)
        assert page.locator("img").count() == 1  # the page's own icon

        page.locator("#teams [aria-pressed=true]").click()
        page.get_by_label("Show what is known to").select_option("CT")
        expect(page.locator("#map .marker.T")).to_have_count(0)
        scrub.fill(str(len(frames) - 1))
        expect(page.locator("#score")).to_contain_text(f"Round {frames[0]['round'] + 1}")
        expect(page.locator("#trust .bond")).to_have_count(len(frames[-1]["teams"]["CT"]["trust"]))
        scrub.fill("0")
        expect(page.locator(".negotiation")).to_have_count(
            sum(it["team"] == "CT" for it in frames[0]["talks"])
        )
        assert all(url.startswith(radar.url) for url in fetched)


@pytest.fixture(scope="module")
def scripted():
    """The address of a recording in which T lie twice, once in a frame with honest talk, and CT once."""
    caught, works = baiting(caught=True), replace(baiting(caught=False), number=2)
    honest = replace(caught, number=3, debate=replace(caught.debate, lied=[], caught={}, excluded=[]))
    script = {
        10: [(Team.T, caught), (Team.T, honest)],
        30: [(Team.CT, replace(works, place="CT's place"))],
        50: [(Team.T, works)],
        70: [(Team.T, FalseAction(2, "Ash", Role.TRADE, ["Cy"]))],
    }
    with Radar(live=False) as radar:
        with scripted_server(radar) as (ask, say):
            for number, tick in enumerate(opening()[:90]):
                for team, event in script.get(number, ()):
                    say(team, event)
                ask(tick)
        yield radar.url


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_the_lie_buttons_land_on_each_lie_of_the_team_that_is_shown(page, scripted):
    story = page.locator(".story")
    page.goto(scripted + "#time=0&team=T")
    press(page, "Next lie")
    expect(story).to_contain_text("Bo and Cy catch him, and the lie changes nothing.")
    expect(page.locator("#debate .liar")).to_contain_text("Ash lies; voted out by Bo, Cy")
    press(page, "Show the numbers")
    expect(page.locator("#numbers")).to_contain_text("Bo first9.0truly 1.0")
    press(page, "Next negotiation")
    expect(story).to_contain_text("Nobody lies")
    press(page, "Next lie")
    expect(story).to_contain_text("the lie works: Bo goes first instead of Ash.")
    expect(page.get_by_label("Next lie")).to_be_disabled()
    expect(page.locator("#marks .CT")).to_have_count(0)
    page.get_by_label("Show what is known to").select_option("")
    press(page, "Previous lie")
    expect(page.locator("#negotiation-details h3")).to_contain_text("CT's place")
    page.locator("#marks .broken").click()
    expect(story).to_contain_text("Ash drops the role that he agreed to")
    page.get_by_label("Time").fill("0")
    expect(page.locator("#negotiations")).to_contain_text("None yet")


def test_a_reload_returns_to_the_moment_team_and_bot(page, scripted):
    page.goto(scripted + "#time=0")
    page.get_by_label("Show what is known to").select_option("T")
    press(page, "Next lie")
    page.locator("#teams .player", has_text="C4").click()
    panels = page.locator("#why, #negotiations, #elapsed, #teams")
    expect(page.locator(".story")).to_be_visible()
    before = panels.all_text_contents()
    page.reload()
    expect(panels).to_have_text(before)


def test_on_a_phone_the_controls_stay_in_view_and_space_pauses_whatever_has_the_focus(page, scripted):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(scripted + "#time=1")
    press(page, "Next frame")
    expect(page.get_by_label("Time")).to_have_value("6")
    page.get_by_label("Next lie").focus()
    assert page.evaluate("scrollY") == 0
    for place in ("#trust", "header"):
        page.locator(place).scroll_into_view_if_needed()
        expect(page.locator("footer")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for control, shown in (("Next frame", "Pause"), ("Speed", "Play"), ("Time", "Pause")):
        page.get_by_label(control).press("Space")
        expect(page.locator("#play")).to_have_text(shown)


def test_a_live_game_is_followed_through_silence_a_pause_and_a_change_of_game(page, monkeypatch):
    status, live, markers = page.locator("#status"), page.locator("#live"), page.locator("#map .marker")

    def play_until_shown(ask):
        for tick in opening():
            ask(tick)
            if markers.count() == 10 and live.text_content() == "Live":
                return
            page.wait_for_timeout(20)
        pytest.fail("the game was never shown")

    with Radar(live=True) as radar:
        page.goto(radar.url)
        expect(status).to_contain_text("Waiting for a game")
        with scripted_server(radar) as (ask, _):
            play_until_shown(ask)
            expect(page.get_by_label("Time")).to_be_hidden()
            expect(status).to_contain_text("The game server has sent nothing")
            expect(live).to_have_text("No signal")
            press(page, "Pause")
        with scripted_server(radar) as (ask, _):
            expect(status).to_contain_text("Press Play")
            expect(markers).to_have_count(10)
            press(page, "Play")
            play_until_shown(ask)
        expect(status).to_contain_text("Waiting for a game")
        monkeypatch.setattr("cobot.service.radar.server.STUCK_SECONDS", 0)
        radar.heartbeat()
        expect(status).to_contain_text("The brain is stuck")
    expect(status).to_contain_text("does not answer")


def test_a_page_of_another_origin_gets_nothing(page):
    with Radar(live=True) as ours, Radar(live=True) as other:
        page.goto(other.url)
        with page.expect_response(ours.url) as answer:
            page.evaluate("url => { location = url }", ours.url)
        assert answer.value.status == 403
