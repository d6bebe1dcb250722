// One team's trust, as a ring of players with an arrow from each bot to each mate that it has judged.

import { classes, html, svg } from "./dom.js";

const RADIUS = 58;
const ARROW_GAP = 12; // between an arrow's end and a player's middle
const NEUTRAL = 0.5; // a stranger's trust
const NAME_LETTERS = 11;
const CROWDED_NAME_LETTERS = 6;
const CROWDED_ABOVE = 8; // with more players than this, names are shortened and point outwards

export function trustView(frame, side, chosenSlot) {
  const players = frame.players.filter((player) => player.team === side);
  const seats = new Map(
    players.map((player, index) => {
      const angle = (2 * Math.PI * index) / players.length;
      return [player.slot, { ...player, x: RADIUS * Math.sin(angle), y: -RADIUS * Math.cos(angle) }];
    }),
  );
  const bonds = frame.teams[side].trust.filter((bond) => !seats.has(chosenSlot) || bond.slice(0, 2).includes(chosenSlot));
  return svg(
    "svg",
    { viewBox: "-100 -84 200 168", role: "img", "aria-label": `Trust among ${side}` },
    svg("g", {}, bonds.map(([judge, subject, trust]) => arrow(seats.get(judge), seats.get(subject), trust))),
    svg("g", {}, [...seats.values()].map((seat) => node(seat, seat.slot === chosenSlot, players.length > CROWDED_ABOVE))),
  );
}

/** The numbers behind the arrows of the chosen player. */
export function trustNumbers(frame, chosenSlot) {
  const player = (slot) => frame.players.find((each) => each.slot === slot);
  const chosen = player(chosenSlot);
  if (!chosen) return html("p", {}, "Click a bot for the numbers.");
  const bonds = (end) =>
    frame.teams[chosen.team].trust
      .filter((bond) => bond[end] === chosenSlot)
      .map((bond) => `${player(bond[1 - end]).name} ${Math.round(100 * bond[2])}%`)
      .join(", ") || "nobody judged yet";
  return [html("p", {}, `${chosen.name} trusts: ${bonds(0)}.`), html("p", {}, `Trusted by: ${bonds(1)}.`)];
}

function arrow(judge, subject, trust) {
  const [dx, dy] = [subject.x - judge.x, subject.y - judge.y];
  const end = Math.hypot(dx, dy) - ARROW_GAP;
  const strength = Math.abs(trust - NEUTRAL) / NEUTRAL;
  return svg(
    "path",
    {
      class: `bond ${trust < NEUTRAL ? "bad" : "good"}`,
      d: `M${ARROW_GAP} 2.5H${end}l-7 4`,
      transform: `translate(${judge.x} ${judge.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`,
      "stroke-width": 1 + 1.5 * strength,
      opacity: 0.3 + 0.7 * strength,
    },
  );
}

function node({ slot, team, name, x, y }, chosen, crowded) {
  const outward = x < 0 ? -1 : 1;
  const spoke = `rotate(${(Math.atan2(y * outward, x * outward) * 180) / Math.PI})`;
  const label = crowded
    ? { class: "name spoke", x: 8 * outward, transform: spoke, style: `text-anchor: ${x < 0 ? "end" : "start"}` }
    : { class: "name", x: x / 5, y: y > 1 ? 16 : -15 };
  return svg(
    "g",
    { class: classes("marker", team, chosen && "chosen"), "data-slot": slot, transform: `translate(${x} ${y})` },
    svg("circle", { r: 6 }),
    svg("text", label, [...name].slice(0, crowded ? CROWDED_NAME_LETTERS : NAME_LETTERS).join("")),
    svg("title", {}, name),
  );
}
