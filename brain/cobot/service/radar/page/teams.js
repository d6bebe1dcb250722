// The score, each team's players, and the Why panel, which explains the selected bot's choice.

import { classes, clock, html } from "./dom.js";
import { ROLE_SYMBOLS } from "./map.js";

const TEAM_NAMES = { T: "Terrorists", CT: "Counter-terrorists" };
const HIGHEST_PRIORITY = 5;

export function scoreView({ teams, round, phase, planted, clock: seconds, ending }) {
  const note = ending || (planted ? "bomb planted" : phase === "freeze" ? "freeze time" : "");
  return [
    html("b", { class: "T" }, `T ${teams.T.score}`),
    html(
      "div",
      {},
      html("b", { class: classes(planted && "bad") }, clock(Math.max(seconds, 0))),
      html("small", {}, `Round ${round}`, note && ` · ${note}`),
    ),
    html("b", { class: "CT" }, `${teams.CT.score} CT`),
  ];
}

export function teamView(frame, side, chosenSlot) {
  const line = ({ slot, name, alive, health = 0, role, kind, why, states = [] }) =>
    html(
      "button",
      { class: classes("player", !alive && "dead"), "data-slot": slot, "aria-pressed": slot === chosenSlot },
      html("bdi", {}, name),
      alive && states.includes("has bomb") && html("b", { class: "bad" }, "C4"),
      html("span", { class: role ?? "" }, role && `${ROLE_SYMBOLS[role]} `, alive ? (why?.options[why.chosen].name ?? kind) : "dead"),
      html("i", { style: `width: ${Math.min(health, 100)}%` }),
    );
  return html(
    "section",
    { class: side },
    html("h2", {}, TEAM_NAMES[side]),
    html("p", { class: "plan" }, frame.teams[side].plan),
    frame.players.filter((player) => player.team === side).map(line),
  );
}

export function whyView(frame, slot) {
  const bot = frame.players.find((player) => player.slot === slot);
  if (!bot) return [html("h2", {}, "Why"), html("p", { class: "dim" }, "Click a bot to see why it does what it does.")];
  const title = html("h2", {}, "Why ", html("bdi", { class: bot.team }, bot.name));
  if (!bot.why) return [title, html("p", { class: "dim" }, bot.alive ? "CO-Bot's mind does not move this player." : "Dead.")];
  const { at, earshot, sees, options, chosen } = bot.why;
  const seen = frame.players.filter((player) => sees.includes(player.slot)).map((player) => player.name);
  const idle = options.filter((option) => !option.name).map((option) => option.source);
  const optionRow = ({ source, name, place, urge, strength }, index) =>
    name &&
    html(
      "div",
      { class: classes("option", index === chosen && "chosen") },
      html("b", {}, name, place && ` → ${place}`),
      html("span", { class: "urge" }, "●".repeat(strength).padEnd(HIGHEST_PRIORITY, "○")),
      html("small", {}, source),
      html("small", {}, urge),
    );
  return [
    title,
    html("p", {}, [`At ${at}`, `${bot.health} health`, bot.weapon, ...bot.states].join(" · ")),
    html("p", {}, `Sees ${seen.join(", ") || "nobody"}; expects ${earshot.toFixed(1)} enemies in earshot.`),
    options.map(optionRow),
    html("p", { class: "dim" }, "The strongest urge wins.", idle.length > 0 && ` No cause to: ${idle.join(", ")}.`),
  ];
}
