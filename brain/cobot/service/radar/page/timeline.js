// A recording's slider, its marks, and the buttons that go from one mark to the next.

import { byId, classes, clock, html, render } from "./dom.js";

const STOPS = { lie: ["lie"], negotiation: ["talk", "lie", "broken"] };
const MARK_NAMES = { round: "A round begins", talk: "A negotiation", lie: "A lie", broken: "A broken promise" };

const marksOf = ({ game }, sides) => game.marks.filter(({ team }) => !team || sides.includes(team));

/** The next stop of a button that goes `by` lies or negotiations. Marks in one frame are visited in turn, from the `held` one. */
export function nextMark(playback, sides, held, { by, step }) {
  const marks = marksOf(playback, sides).filter(({ kind }) => STOPS[by].includes(kind));
  const ahead = ({ at, id }) => at - playback.position || id - (held ?? 0);
  return step > 0 ? marks.find((mark) => ahead(mark) > 0) : marks.findLast((mark) => ahead(mark) < 0);
}

export function drawTimeline(playback, sides, held) {
  const { id, frames, frame_seconds: seconds } = playback.game;
  const last = Math.max(frames - 1, 1);
  Object.assign(byId("scrub"), { max: last, value: playback.position });
  byId("elapsed").value = `${clock(playback.position * seconds)} / ${clock(last * seconds)}`;
  for (const button of document.querySelectorAll("[data-by]")) {
    if (button.dataset.by in STOPS) button.disabled = !nextMark(playback, sides, held, button.dataset);
  }
  const drawn = [id, last, sides, held].join();
  if (byId("marks").dataset.drawn === drawn) return;
  byId("marks").dataset.drawn = drawn;
  const button = ({ at, kind, team, id: entry }) =>
    html(
      "button",
      {
        class: classes(kind, team, entry === held && "held"),
        "data-at": at,
        "data-entry": entry,
        "aria-label": `${MARK_NAMES[kind]} at ${clock(at * seconds)}`,
        tabindex: -1,
        style: `left: ${(100 * at) / last}%`,
      },
      html("i", { "data-kind": kind }),
    );
  render(byId("marks"), marksOf(playback, sides).map(button));
}
