"""The radar's page in a real Chromium."""

import re
import shutil

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from cobot.mind.events import Note
from cobot.mind.settings import TeamSettings
from cobot.service.radar.server import Radar
from cobot.social.settings import SocialSettings
from cobot.wire.messages import Team
from service.watching import frames_of, opening, server
from talks import baiting

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<img src=x><b>&amp;"
HONEST = dict.fromkeys((Team.T, Team.CT), TeamSettings(social=SocialSettings(tricksters=0)))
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

        page.get_by_role("button", name="Next negotiation").click()
        frame = frames[int(scrub.input_value())]
        expect(page.locator("#negotiation-details td bdi")).to_have_text(frame["talks"][0]["bots"])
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

        page.get_by_label("Show what is known to").select_option("CT")
        expect(page.locator("#map .marker.T")).to_have_count(0)
        scrub.fill(str(len(frames) - 1))
        expect(page.locator("#score")).to_contain_text(f"Round {frames[0]['round'] + 1}")
        expect(page.locator("#trust .bond")).to_have_count(len(frames[-1]["teams"]["CT"]["trust"]))
        scrub.fill("0")
        expect(page.locator("[data-negotiation]")).to_have_count(
            sum(it["team"] == "CT" for it in frames[0]["talks"])
        )
        assert all(url.startswith(radar.url) for url in fetched)

        page.set_viewport_size({"width": 390, "height": 700})
        assert scrub.bounding_box()["width"] > 200


def test_a_live_game_is_followed_from_its_start_to_its_end_with_a_lie_laid_open(page):
    lie = replace(baiting(caught=True), number=99)
    feeds = []
    with Radar(live=True) as radar:
        page.goto(radar.url)
        expect(page.locator("#status")).to_contain_text("Waiting for a game")
        with server(
            make_spectator=lambda *game: feeds.append(radar.new_feed(*game)) or feeds[0], teams=HONEST
        ) as (_, ask):
            feeds[0].journal(Note(opening()[0].time, Team.T, lie))  # Both teams negotiate on that tick too.
            frames_of(radar)
            for tick in opening()[:10]:
                ask(tick)
            expect(page.locator("#map .marker")).to_have_count(10)
            expect(page.get_by_label("Time")).to_be_hidden()
            liar, honest = page.locator("#negotiation-details tr").all()[1:3]
            expect(liar).to_contain_text(
                re.compile("Ashlies, caughtvoted out.*Bo first: 9, but really 1.*✗✗▲ storm")
            )
            expect(honest).to_contain_text("✓✓△ trade")
            expect(page.locator(".story")).to_contain_text("rather suppress than storm. Bo and Cy catch him.")
        expect(page.locator("#status")).to_contain_text("Waiting for a game")
    expect(page.locator("#status")).to_contain_text("does not answer")


def test_a_page_of_another_origin_gets_nothing(page):
    with Radar(live=True) as ours, Radar(live=True) as other:
        page.goto(other.url)
        with page.expect_response(ours.url) as answer:
            page.evaluate("url => { location = url }", ours.url)
        assert answer.value.status == 403
