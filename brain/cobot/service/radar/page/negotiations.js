// The latest negotiations and broken promises, each in a sentence, and the details of one of them.

import { classes, html, svg } from "./dom.js";
import { ROLE_SYMBOLS } from "./map.js";

const LIE_SECONDS = 6; // for which a lie stays open although honest negotiations follow it

const heading = ({ round, team, title }) => `Round ${round}: ${team} ${title}`;

/** Opens the entry with the id `held`, or else a fresh lie, or else the newest. `numbers` adds the table of every list. */
export function negotiationsView(entries, now, held, numbers) {
  const open =
    entries.find(({ id }) => id === held) ??
    entries.find(({ kind, time }) => kind !== "talk" && now - time < LIE_SECONDS) ??
    entries[0];
  const line = (entry) =>
    html(
      "button",
      { class: `negotiation ${entry.team}`, "data-negotiation": entry.id, "aria-pressed": entry.id === held },
      html("b", {}, entry.kind !== "talk" && html("i", { "data-kind": entry.kind }), heading(entry)),
      html("span", {}, entry.summary),
    );
  return [
    html(
      "h2",
      {},
      "Negotiations ",
      held ? html("button", { class: "link", "data-negotiation": held }, "held open: follow the game again") : html("small", {}, "click one below to hold it open"),
    ),
    html("div", { id: "negotiation-details" }, open ? details(open, numbers) : html("p", { class: "dim" }, "None yet. Bots negotiate when two or more have a choice to make.")),
    html("div", {}, entries.map(line)),
  ];
}

function details(entry, numbers) {
  return [
    html("h3", { class: entry.team }, heading(entry)),
    html("p", { class: classes("story", entry.kind) }, entry.summary),
    entry.bots && debate(entry, numbers),
  ];
}

function debate(negotiation, numbers) {
  const { bots, lists, lied, options, chosen, afterwards } = negotiation;
  const headings = lists ? ["Bot, and what he proposes", "His list", "Gets"] : ["Bot", "Gets"];
  return [
    lied?.length > 0 && html("p", {}, `Agreed: ${options[chosen]}.`),
    afterwards.length > 0 && html("p", {}, `Then: ${afterwards.join(" ")}`),
    html("table", { id: "debate" }, html("tr", {}, headings.map((text) => html("th", {}, text))), bots.map((_, seat) => row(negotiation, seat))),
    lists && [
      html(
        "p",
        { class: "dim" },
        "A list is how a bot rates each option, one bar for each. The lists that are believed are averaged, and the best option wins. ",
        lied.length > 0 && "The white line is a liar's true list. ",
        html("button", { class: "link", "data-numbers": "", "aria-expanded": numbers }, numbers ? "Hide the numbers" : "Show the numbers"),
      ),
      numbers && numbersTable(negotiation),
    ],
  ];
}

function row(negotiation, seat) {
  const { bots, roles, lists, told, votes, options, proposed, claims } = negotiation;
  const [name, role] = [bots[seat], roles[seat]];
  const [lied, excluded] = ["lied", "excluded"].map((key) => negotiation[key]?.includes(name));
  const against = bots.filter((_, judge) => votes && !votes[judge][seat]);
  const conduct = [lied && "lies", against.length > 0 && `voted ${excluded ? "out" : "against"} by ${against.join(", ")}`].filter(Boolean);
  return html(
    "tr",
    { class: classes(lied && "liar") },
    html(
      "td",
      {},
      html("bdi", {}, name),
      Object.hasOwn(claims ?? {}, name) && ` “${claims[name]}”`,
      conduct.length > 0 && html("span", { class: "bad" }, ` ${conduct.join("; ")}`),
      lists && html("small", {}, options[proposed[seat]]),
    ),
    lists && html("td", {}, listChart(told[seat], lied && lists[seat])),
    html("td", { class: role }, role !== "none" && `${ROLE_SYMBOLS[role]} ${role}`),
  );
}

/** A bar for each option. Each list has its own scale. */
function listChart(told, sincere) {
  const heights = (values) => {
    const low = Math.min(...values);
    return values.map((value) => 2 + (22 * (value - low)) / (Math.max(...values) - low || 1));
  };
  const bar = (height, x) =>
    svg("rect", { x: x + 0.1, y: 25 - height, width: 0.8, height, class: classes(told[x] === Math.max(...told) && "best") });
  return svg(
    "svg",
    { class: "list", viewBox: `0 0 ${told.length} 25`, preserveAspectRatio: "none" },
    heights(told).map(bar),
    sincere && svg("polyline", { points: heights(sincere).map((height, x) => `${x + 0.5},${25 - height}`).join(" ") }),
  );
}

function numbersTable({ bots, options, told, lists, chosen }) {
  const cell = (seat, option) => {
    const [said, meant] = [told, lists].map((each) => each[seat][option].toFixed(1));
    return html("td", {}, said, said !== meant && html("small", { class: "bad" }, `truly ${meant}`));
  };
  const line = (text, option) =>
    html("tr", { class: classes(option === chosen && "good") }, html("td", {}, text), bots.map((_, seat) => cell(seat, option)));
  return html("table", { id: "numbers" }, html("tr", {}, ["Option", ...bots].map((text) => html("th", {}, text))), options.map(line));
}
