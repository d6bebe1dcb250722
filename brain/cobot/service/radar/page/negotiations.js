// The latest negotiations, and the details of one of them.

import { classes, html, svg } from "./dom.js";
import { ROLE_SYMBOLS } from "./map.js";

/** Shows the `pinned` negotiation, or else the newest. */
export function negotiationsView(negotiations, pinned) {
  const open = pinned ?? negotiations[0];
  const line = (negotiation) =>
    html(
      "button",
      { class: `negotiation ${negotiation.team}`, "data-negotiation": negotiation.id, "aria-pressed": negotiation.id === pinned?.id },
      html("span", {}, `Round ${negotiation.round} · ${negotiation.bots.length} ${negotiation.team} ${negotiation.occasion}`),
      negotiation.lied?.length > 0 && html("b", { class: "bad" }, "lie"),
      html("span", { class: "dim" }, negotiation.play),
    );
  return [
    html("h2", {}, "Negotiations ", html("small", {}, pinned ? "held open; click it again to follow" : "the newest; click one to hold it open")),
    html("div", { id: "negotiation-details" }, open ? details(open) : html("p", { class: "dim" }, "None yet. Bots negotiate when two or more have a choice to make.")),
    html("div", {}, negotiations.map(line)),
  ];
}

function details(negotiation) {
  const { bots, story, outcome } = negotiation;
  const headings = ["Bot", negotiation.lists && "List", negotiation.votes && "Votes", "Gets"];
  return [
    html("h3", { class: negotiation.team }, `Round ${negotiation.round}: ${negotiation.team} ${negotiation.occasion}`),
    html("div", { class: "story" }, story.map((sentence) => html("p", {}, sentence))),
    negotiation.false_actions.map((sentence) => html("p", { class: "bad" }, sentence)),
    outcome && html("p", {}, `Then: ${outcome}`),
    html(
      "table",
      {},
      html("tr", {}, headings.map((heading) => heading && html("th", {}, heading))),
      bots.map((_, index) => row(negotiation, index)),
    ),
    negotiation.lists && html("p", { class: "dim" }, "A list rates each option on the menu. A line is what a liar really thinks."),
  ];
}

function row(negotiation, index) {
  const name = negotiation.bots[index];
  const role = negotiation.roles[index];
  const [lied, probing, excluded] = ["lied", "probing", "excluded"].map((key) => negotiation[key]?.includes(name));
  const caught = Object.hasOwn(negotiation.caught ?? {}, name);
  const conduct = lied ? `${probing ? "probes" : "lies"}, ${caught ? "caught" : "unnoticed"}` : caught && "wrongly suspected";
  const vote = (votes, judge) =>
    judge !== index &&
    html(
      "span",
      { class: votes[index] ? "good" : "bad", title: `${negotiation.bots[judge]} votes ${votes[index] ? "for" : "against"}` },
      votes[index] ? "✓" : "✗",
    );
  return html(
    "tr",
    { class: classes(lied && "liar") },
    html("td", {}, html("bdi", {}, name), conduct && html("small", { class: lied ? "bad" : "" }, conduct), excluded && html("small", { class: "bad" }, "voted out")),
    negotiation.lists && html("td", {}, listChart(negotiation.options, negotiation.told[index], lied && negotiation.lists[index])),
    negotiation.votes && html("td", {}, negotiation.votes.map(vote)),
    html("td", { class: role }, role !== "none" && `${ROLE_SYMBOLS[role]} ${role}`),
  );
}

/** A bar for each option. Each list has its own scale. */
function listChart(options, told, sincere) {
  const heights = (values) => {
    const low = Math.min(...values);
    return values.map((value) => 2 + (22 * (value - low)) / (Math.max(...values) - low || 1));
  };
  const bar = (height, x) =>
    svg(
      "rect",
      { x: x + 0.1, y: 25 - height, width: 0.8, height, class: classes(told[x] === Math.max(...told) && "best") },
      svg("title", {}, `${options[x]}: ${told[x]}`, sincere && `, but really ${sincere[x]}`),
    );
  return svg(
    "svg",
    { class: "list", viewBox: `0 0 ${told.length} 25`, preserveAspectRatio: "none" },
    heights(told).map(bar),
    sincere && svg("polyline", { points: heights(sincere).map((height, x) => `${x + 0.5},${25 - height}`).join(" ") }),
  );
}
