// Keeps the page's state, polls the brain for games and frames, and handles the controls.

import { byId, clock, html, render } from "./dom.js";
import { MapView } from "./map.js";
import { negotiationsView } from "./negotiations.js";
import { Playback, fetchJson } from "./playback.js";
import { scoreView, teamView, whyView } from "./teams.js";
import { trustView } from "./trust.js";

const LIVE_SECONDS = 0.2; // between requests for a live game's frame
const GAME_LIST_SECONDS = 1;
const SKIP_FRAMES = 25;

let playback, map, frame;
let playing = true;
let newestRequest = 0;
const chosen = { slot: null, negotiation: null };

function draw() {
  byId("play").textContent = playing ? "Pause" : "Play";
  document.body.classList.toggle("empty", !frame);
  if (!frame) return;
  const sides = byId("side").value ? [byId("side").value] : ["T", "CT"];
  const negotiations = frame.talks.filter((negotiation) => sides.includes(negotiation.team));
  chosen.negotiation = negotiations.find(({ id }) => id === chosen.negotiation?.id) ?? chosen.negotiation;
  map.draw(frame, sides, chosen.slot);
  render(byId("score"), scoreView(frame));
  render(byId("teams"), sides.map((side) => teamView(frame, side, chosen.slot)));
  render(byId("why"), whyView(frame, chosen.slot));
  render(byId("trust"), sides.map((side) => trustView(frame, side, chosen.slot)));
  render(byId("negotiations"), negotiationsView(negotiations, chosen.negotiation));
}

function drawTimeline() {
  const { live, frames, frame_seconds: seconds, marks } = playback.game;
  byId("live").hidden = !live;
  byId("recording").hidden = live;
  if (live) return;
  const last = Math.max(frames - 1, 1);
  Object.assign(byId("scrub"), { max: last, value: playback.position });
  byId("elapsed").value = `${clock(playback.position * seconds)} / ${clock(last * seconds)}`;
  byId("next").disabled = playback.nextNegotiation() === undefined;
  if (byId("marks").dataset.of === `${playback.game.id} ${last}`) return;
  byId("marks").dataset.of = `${playback.game.id} ${last}`;
  const mark = ([at, kind]) => html("i", { "data-kind": kind, style: `left: ${100 * Math.min(at / last, 1)}%` });
  render(byId("marks"), marks.map(mark));
}

/** Fetches and draws the current frame, unless a newer request overtakes it. Markers take `glide` seconds to move. */
async function show(glide = 0) {
  const request = ++newestRequest;
  drawTimeline();
  const next = await playback.frame().catch(() => undefined); // followGames reports a failure
  if (!next || request !== newestRequest) return;
  byId("map").style.setProperty("--glide", `${next.round === frame?.round ? glide : 0}s`);
  frame = next;
  draw();
}

function seek(position) {
  if (!playback || playback.game.live) return;
  playback.seek(position);
  show();
}

function setPlaying(value) {
  playing = value;
  if (playing && playback?.atEnd) seek(0);
  draw();
}

async function advance() {
  const live = playback?.game.live ?? true;
  const seconds = live ? LIVE_SECONDS : playback.game.frame_seconds / byId("speed").value;
  if (playback && playing && !playback.atEnd && !document.hidden) {
    if (!live && frame) playback.seek(playback.position + 1);
    await show(seconds);
  }
  return seconds;
}

async function followGames() {
  let status = "";
  try {
    const games = await fetchJson("games");
    const menu = byId("games");
    const game = games.find(({ id }) => id === menu.value) ?? games[0];
    const label = (each, index) => (games.length > 1 ? `${index + 1}: ${each.map}` : each.map);
    render(menu, games.map((each, index) => html("option", { value: each.id }, label(each, index))));
    menu.value = game?.id;
    if (game?.id !== playback?.game.id) await open(game);
    else if (game) playback.game = game;
    if (playback) drawTimeline();
    if (!frame) status = "Waiting for a game…";
  } catch {
    status = "The brain does not answer. Trying again…";
  }
  byId("status").textContent = status;
  return frame ? GAME_LIST_SECONDS : LIVE_SECONDS;
}

async function open(game) {
  const mapData = game && (await fetchJson(`games/${game.id}/chart`));
  newestRequest++;
  [playback, map, frame] = game ? [new Playback(game), new MapView(mapData)] : [];
  chosen.slot = chosen.negotiation = null;
  draw();
  if (game) await show();
}

/** Calls `step` for ever, one call at a time. Each call returns the seconds from its own start to the next call. */
async function repeat(step) {
  for (;;) {
    const began = performance.now();
    const seconds = await step();
    await new Promise((wake) => setTimeout(wake, began + 1000 * seconds - performance.now()));
  }
}

document.addEventListener("click", ({ target }) => {
  const { slot, negotiation } = target.closest("[data-slot], [data-negotiation]")?.dataset ?? {};
  if (slot) chosen.slot = chosen.slot === +slot ? null : +slot;
  if (negotiation) {
    const clicked = frame.talks.find(({ id }) => id === +negotiation);
    chosen.negotiation = chosen.negotiation?.id === +negotiation ? null : clicked;
  }
  if (slot || negotiation) draw();
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("select") || event.altKey) return;
  const skip = { ArrowLeft: -SKIP_FRAMES, ArrowRight: SKIP_FRAMES }[event.key];
  if (skip) seek(playback?.position + (event.shiftKey ? Math.sign(skip) : skip));
  else if (event.key === " " && !event.target.matches("button")) setPlaying(!playing);
  else return;
  event.preventDefault();
});
byId("play").onclick = () => setPlaying(!playing);
byId("scrub").oninput = ({ target }) => seek(target.valueAsNumber);
byId("next").onclick = () => {
  chosen.negotiation = null;
  setPlaying(false);
  seek(playback.nextNegotiation());
};
byId("side").onchange = () => {
  chosen.slot = chosen.negotiation = null;
  draw();
};
byId("games").onchange = followGames;
new ResizeObserver(draw).observe(byId("map"));

repeat(followGames);
repeat(advance);
