// Keeps the page's state, polls the brain for games and frames, and handles the controls.

import { readAddress, writeAddress } from "./address.js";
import { byId, html, render } from "./dom.js";
import { chooseGame, failureNotice, gameLabel, silenceNotice } from "./games.js";
import { MapView } from "./map.js";
import { negotiationsView } from "./negotiations.js";
import { Playback, fetchJson } from "./playback.js";
import { scoreView, teamView, whyView } from "./teams.js";
import { drawTimeline, nextMark } from "./timeline.js";
import { trustNumbers, trustView } from "./trust.js";

const LIVE_SECONDS = 0.2; // between requests for a live game's frame
const GAME_LIST_SECONDS = 1;
const FROZEN_SECONDS = 3; // A frozen brain accepts a request and never answers it.
const SKIP_FRAMES = 25;

let playback, map, frame;
let games = [];
let wantedGame; // an id
let linked; // what the address asks for, until the recording has been drawn that far
let trouble = ""; // why no new frames come
let playing = true;
let newestRequest = 0;
const chosen = { bot: undefined, held: undefined, heldInRound: undefined, numbers: false };

const shownSides = () => (byId("side").value ? [byId("side").value] : ["T", "CT"]);

function draw() {
  const live = playback?.game.live ?? true;
  const sides = shownSides();
  byId("play").textContent = playing ? "Pause" : "Play";
  byId("status").textContent = trouble || (frame ? "" : "Waiting for a game…");
  document.body.classList.toggle("empty", !frame);
  document.body.classList.toggle("live", live);
  Object.assign(byId("live"), { hidden: !live, textContent: !playing ? "Paused" : trouble ? "No signal" : "Live" });
  byId("live").classList.toggle("on", playing && !trouble);
  if (!frame) return;
  const entries = frame.talks.filter(({ team }) => sides.includes(team));
  const slot = frame.players.find(({ name, team }) => name === chosen.bot && sides.includes(team))?.slot;
  if (!live) drawTimeline(playback, sides, chosen.held);
  map.draw(frame, sides, slot);
  render(byId("score"), scoreView(frame));
  render(byId("teams"), sides.map((side) => teamView(frame, side, slot)));
  render(byId("why"), whyView(frame, slot));
  render(byId("trust"), sides.map((side) => trustView(frame, side, slot)));
  render(byId("trust-numbers"), trustNumbers(frame, slot));
  render(byId("negotiations"), negotiationsView(entries, frame.time, chosen.held, chosen.numbers));
  if (!playing) saveAddress(); // Browsers limit how often it may change, so in play `followGames` does it.
}

function saveAddress() {
  if (!frame || linked) return;
  const { id, live, frame_seconds: seconds } = playback.game;
  writeAddress({
    game: games.length > 1 && id,
    time: !live && (playback.position * seconds).toFixed(1),
    team: byId("side").value,
    bot: chosen.bot,
    negotiation: !live && chosen.held,
  });
}

function followAddress() {
  const address = readAddress();
  byId("side").value = address.team;
  chosen.bot = address.bot;
  wantedGame = address.game ?? wantedGame;
  linked = address.time === undefined ? undefined : address;
  goToLinkedMoment();
  draw();
}

function goToLinkedMoment() {
  if (!linked || !playback) return;
  const { live, frames, complete, frame_seconds: seconds } = playback.game;
  const position = Math.round(linked.time / seconds);
  if (live) linked = undefined;
  else if (position < frames || complete) stopAt(position, linked.negotiation);
}

/** An entry is held until the round changes or it leaves the list, as it does on winding back to before it. */
function hold(id) {
  Object.assign(chosen, { held: id, heldInRound: undefined });
  if (id) byId("negotiations").scrollTop = 0;
}

/** Fetches and draws the current frame, unless a newer request overtakes it. Markers take `glide` seconds to move. */
async function show(glide = 0) {
  const request = ++newestRequest;
  const next = await playback.frame().catch(() => undefined); // followGames reports a failure
  if (!next || request !== newestRequest) return;
  byId("map").style.setProperty("--glide", `${next.round === frame?.round ? glide : 0}s`);
  frame = next;
  chosen.heldInRound ??= frame.round;
  const listed = frame.talks.some(({ id, team }) => id === chosen.held && shownSides().includes(team));
  if (!listed || chosen.heldInRound !== frame.round) hold(undefined);
  draw();
}

function seek(position) {
  if (!playback || playback.game.live) return;
  linked = undefined;
  playback.seek(position);
  drawTimeline(playback, shownSides(), chosen.held);
  show();
}

function stopAt(position, entry) {
  playing = false;
  hold(entry);
  seek(position);
}

function step(direction) {
  if (!playback || playback.game.live) return;
  playing = false;
  seek(playback.position + direction);
}

function setPlaying(value) {
  playing = value;
  if (playing && playback?.atEnd && playback.game.complete) seek(0);
  if (!playing && frame && playback.game.live) newestRequest++;
  draw();
}

async function advance() {
  const live = playback?.game.live ?? true;
  const seconds = live ? LIVE_SECONDS : playback.game.frame_seconds / byId("speed").value;
  if (!playback || document.hidden) return seconds;
  if (!frame) await show();
  else if (playing && !playback.atEnd && !linked) {
    if (!live) playback.seek(playback.position + 1);
    await show(seconds);
  }
  return seconds;
}

async function followGames() {
  try {
    const before = games;
    games = await fetchJson("games", FROZEN_SECONDS);
    const game = chooseGame(games, wantedGame, before);
    const picked = game && game.id === wantedGame && game.id === byId("games").value;
    wantedGame = game?.id;
    if (game?.id !== playback?.game.id && frame && !playing && !picked) {
      trouble = "This is an earlier moment. Press Play to catch up.";
    } else {
      if (game?.id !== playback?.game.id) await open(game);
      else if (game) playback.game = game;
      render(byId("games"), games.map((each, index) => html("option", { value: each.id }, gameLabel(each, index, games))));
      byId("games").value = game?.id;
      trouble = game ? silenceNotice(game) : "";
      goToLinkedMoment();
    }
  } catch (error) {
    trouble = failureNotice(error);
  }
  draw();
  saveAddress();
  return frame && !trouble ? GAME_LIST_SECONDS : LIVE_SECONDS;
}

async function open(game) {
  const mapData = game && (await fetchJson(`games/${game.id}/chart`));
  newestRequest++;
  [playback, map, frame] = game ? [new Playback(game), new MapView(mapData)] : [];
  hold(undefined);
}

/** Calls `task` for ever, one call at a time. Each call returns the seconds from its own start to the next call. */
async function repeat(task) {
  for (;;) {
    const began = performance.now();
    const seconds = await task();
    await new Promise((wake) => setTimeout(wake, began + 1000 * seconds - performance.now()));
  }
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-slot], [data-negotiation], [data-numbers], [data-at], [data-by]")?.dataset;
  if (!data || !frame) return;
  if (data.at) return stopAt(+data.at, +data.entry || undefined);
  if (data.by === "frame") return step(+data.step);
  if (data.by) {
    const mark = nextMark(playback, shownSides(), chosen.held, data);
    return mark && stopAt(mark.at, mark.id);
  }
  if (data.slot) {
    const { name } = frame.players.find(({ slot }) => slot === +data.slot);
    chosen.bot = chosen.bot === name ? undefined : name;
  } else if (data.negotiation) {
    hold(chosen.held === +data.negotiation ? undefined : +data.negotiation);
    chosen.heldInRound = frame.round;
    byId("negotiation-details").scrollIntoView({ block: "nearest" });
  } else chosen.numbers = !chosen.numbers;
  draw();
  saveAddress();
});
// These keys mean the same whichever control has the focus. Enter still presses a button or opens a menu.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction && event.shiftKey) step(direction);
  else if (direction) seek(playback?.position + direction * SKIP_FRAMES);
  else if (event.key !== " ") return;
  else if (!event.repeat) setPlaying(!playing);
  event.preventDefault();
});
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
byId("play").onclick = () => setPlaying(!playing);
byId("scrub").oninput = ({ target }) => seek(target.valueAsNumber);
byId("side").onchange = () => {
  hold(undefined);
  draw();
  saveAddress();
};
byId("games").onchange = ({ target }) => {
  wantedGame = target.value;
  followGames();
};
addEventListener("hashchange", followAddress);
new ResizeObserver(draw).observe(byId("map"));

followAddress();
repeat(followGames);
repeat(advance);
