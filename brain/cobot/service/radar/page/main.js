// Keeps the page's state, follows the games, and answers the controls.

import { byId, clock, html, render } from "./dom.js";
import { MapView } from "./map.js";
import { Player, fetchJson } from "./player.js";
import { talksView } from "./talks.js";
import { scoreView, teamView, whyView } from "./teams.js";
import { trustView } from "./trust.js";

const LIVE_SECONDS = 0.2; // between requests for a live game's frame
const LISTING_SECONDS = 1;
const SKIP_FRAMES = 25;

let player, map, frame;
let playing = true;
let newestRequest = 0;
const chosen = { slot: null, talk: null };

function draw() {
  byId("play").textContent = playing ? "Pause" : "Play";
  document.body.classList.toggle("empty", !frame);
  if (!frame) return;
  const sides = byId("side").value ? [byId("side").value] : ["T", "CT"];
  const talks = frame.talks.filter((talk) => sides.includes(talk.team));
  chosen.talk = talks.find((talk) => talk.id === chosen.talk?.id) ?? chosen.talk;
  map.draw(frame, sides, chosen.slot);
  render(byId("score"), scoreView(frame));
  render(byId("teams"), sides.map((side) => teamView(frame, side, chosen.slot)));
  render(byId("why"), whyView(frame, chosen.slot));
  render(byId("trust"), sides.map((side) => trustView(frame, side, chosen.slot)));
  render(byId("talks"), talksView(talks, chosen.talk));
}

function drawTimeline() {
  const { live, frames, frame_seconds: seconds, marks } = player.game;
  byId("live").hidden = !live;
  byId("reel").hidden = live;
  if (live) return;
  const last = Math.max(frames - 1, 1);
  Object.assign(byId("scrub"), { max: last, value: player.position });
  byId("elapsed").value = `${clock(player.position * seconds)} / ${clock(last * seconds)}`;
  byId("next").disabled = player.nextNegotiation() === undefined;
  if (byId("marks").dataset.of === `${player.game.id} ${last}`) return;
  byId("marks").dataset.of = `${player.game.id} ${last}`;
  const mark = ([at, kind]) => html("i", { "data-kind": kind, style: `left: ${100 * Math.min(at / last, 1)}%` });
  render(byId("marks"), marks.map(mark));
}

/** Pieces glide to the new frame over `glide` seconds. Only the newest request is drawn. */
async function show(glide = 0) {
  const request = ++newestRequest;
  drawTimeline();
  const next = await player.frame().catch(() => undefined); // the listing says what went wrong
  if (!next || request !== newestRequest) return;
  byId("map").style.setProperty("--glide", `${next.round === frame?.round ? glide : 0}s`);
  frame = next;
  draw();
}

function seek(position) {
  if (!player || player.game.live) return;
  player.seek(position);
  show();
}

function setPlaying(value) {
  playing = value;
  if (playing && player?.atEnd) seek(0);
  draw();
}

async function advance() {
  const live = player?.game.live ?? true;
  const seconds = live ? LIVE_SECONDS : player.game.frame_seconds / byId("speed").value;
  if (player && playing && !player.atEnd && !document.hidden) {
    if (!live && frame) player.seek(player.position + 1);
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
    if (game?.id !== player?.game.id) await open(game);
    else if (game) player.game = game;
    if (player) drawTimeline();
    if (!frame) status = "Waiting for a game…";
  } catch {
    status = "The brain does not answer. Trying again…";
  }
  byId("status").textContent = status;
  return frame ? LISTING_SECONDS : LIVE_SECONDS;
}

async function open(game) {
  const chart = game && (await fetchJson(`games/${game.id}/chart`));
  newestRequest++;
  [player, map, frame] = game ? [new Player(game), new MapView(chart)] : [];
  chosen.slot = chosen.talk = null;
  draw();
  if (game) await show();
}

/** Runs `step` for ever, as often as the seconds that it returns, and never two at once. */
async function repeat(step) {
  for (;;) {
    const began = performance.now();
    const seconds = await step();
    await new Promise((wake) => setTimeout(wake, began + 1000 * seconds - performance.now()));
  }
}

document.addEventListener("click", ({ target }) => {
  const { slot, talk } = target.closest("[data-slot], [data-talk]")?.dataset ?? {};
  if (slot) chosen.slot = chosen.slot === +slot ? null : +slot;
  if (talk) chosen.talk = chosen.talk?.id === +talk ? null : frame.talks.find(({ id }) => id === +talk);
  if (slot || talk) draw();
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("select") || event.altKey) return;
  const skip = { ArrowLeft: -SKIP_FRAMES, ArrowRight: SKIP_FRAMES }[event.key];
  if (skip) seek(player?.position + (event.shiftKey ? Math.sign(skip) : skip));
  else if (event.key === " " && !event.target.matches("button")) setPlaying(!playing);
  else return;
  event.preventDefault();
});
byId("play").onclick = () => setPlaying(!playing);
byId("scrub").oninput = ({ target }) => seek(target.valueAsNumber);
byId("next").onclick = () => {
  chosen.talk = null;
  setPlaying(false);
  seek(player.nextNegotiation());
};
byId("side").onchange = () => {
  chosen.slot = chosen.talk = null;
  draw();
};
byId("games").onchange = followGames;
new ResizeObserver(draw).observe(byId("map"));

repeat(followGames);
repeat(advance);
