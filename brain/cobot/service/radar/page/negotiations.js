// The latest negotiations, and the details of one of them.

import { classes, html, svg } from "./dom.js";
import { ROLE_SYMBOLS } from "./map.js";

const OUTCOMES = {
  total_win: "They wiped them out",
  partial_win: "They came out ahead",
  partial_loss: "They came off worse",
  total_loss: "They were wiped out",
};

const symbols = (roles) => roles.map((role) => html("span", { class: role, title: role }, ROLE_SYMBOLS[role]));
const enemiesAt = ({ enemies, place }) => `${enemies === 1 ? "an enemy" : `${enemies} enemies`} at ${place}`;

/** Shows the `pinned` negotiation, or else the newest. */
export function negotiationsView(negotiations, pinned) {
  const open = pinned ?? negotiations[0];
  const line = (negotiation) =>
    html(
      "button",
      { class: `negotiation ${negotiation.team}`, "data-negotiation": negotiation.id, "aria-pressed": negotiation.id === pinned?.id },
      html("span", {}, `Round ${negotiation.round} · ${negotiation.bots.length} ${negotiation.team} meet ${enemiesAt(negotiation)}`),
      negotiation.lied?.length > 0 && html("b", { class: "bad" }, "lie"),
      html("span", {}, symbols(negotiation.roles)),
    );
  return [
    html("h2", {}, "Negotiations ", html("small", {}, pinned ? "held open; click it again to follow" : "the newest; click one to hold it open")),
    html("div", { id: "negotiation-details" }, open ? details(open) : html("p", { class: "dim" }, "None yet. Bots negotiate when they meet the enemy together.")),
    html("div", {}, negotiations.map(line)),
  ];
}

function details(negotiation) {
  const { bots, roles, honest_choice: honest, outcome } = negotiation;
  const changedByLies = negotiation.lied?.length > 0 && !negotiation.explored && String(honest) !== String(roles);
  const headings = ["Bot", negotiation.lists && "List", negotiation.proposed && "Proposes", negotiation.votes && "Votes", "Gets"];
  return [
    html("h3", { class: negotiation.team }, `Round ${negotiation.round}: ${negotiation.team} meet ${enemiesAt(negotiation)}`),
    html(
      "table",
      {},
      html("tr", {}, headings.map((heading) => heading && html("th", {}, heading))),
      bots.map((_, index) => row(negotiation, index)),
    ),
    negotiation.lists && html("p", { class: "dim" }, "A list rates every way to share the roles. A line is what a liar really thinks."),
    html(
      "p",
      {},
      negotiation.explored ? "They try, at random: " : "Agreed: ",
      symbols(roles),
      changedByLies && [". Honest lists would have given ", symbols(honest)],
    ),
    negotiation.false_actions.map(({ bot, played, witnesses }) =>
      html("p", { class: "bad" }, `${bot} played ${played} instead; ${witnesses.join(", ") || "nobody"} saw it.`),
    ),
    outcome && html("p", {}, `${OUTCOMES[outcome.group] ?? "It broke off"}: ${outcome.kills} killed, ${outcome.losses} lost.`),
  ];
}

function row(negotiation, index) {
  const name = negotiation.bots[index];
  const [lied, probing, caught, excluded] = ["lied", "probing", "caught", "excluded"].map((key) => negotiation[key]?.includes(name));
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
    negotiation.lists && html("td", {}, listChart(negotiation.told[index], lied && negotiation.lists[index])),
    negotiation.proposed && html("td", {}, symbols(negotiation.proposed[name])),
    negotiation.votes && html("td", {}, negotiation.votes.map(vote)),
    html("td", { class: negotiation.roles[index] }, negotiation.roles[index]),
  );
}

/** A bar for each distribution of roles, from all storming to all suppressing. Each list has its own scale. */
function listChart(told, sincere) {
  const size = Math.log2(told.length);
  const heights = (values) => {
    const low = Math.min(...values);
    return values.map((value) => 2 + (22 * (value - low)) / (Math.max(...values) - low || 1));
  };
  const roles = (number) => [...number.toString(2).padStart(size, "0")].map((bit) => Object.values(ROLE_SYMBOLS)[bit]);
  const bar = (height, x) =>
    svg(
      "rect",
      { x: x + 0.1, y: 25 - height, width: 0.8, height, class: classes(told[x] === Math.max(...told) && "best") },
      svg("title", {}, `${roles(x).join("")}: ${told[x]}`, sincere && `, but really ${sincere[x]}`),
    );
  return svg(
    "svg",
    { class: "list", viewBox: `0 0 ${told.length} 25`, preserveAspectRatio: "none" },
    heights(told).map(bar),
    sincere && svg("polyline", { points: heights(sincere).map((height, x) => `${x + 0.5},${25 - height}`).join(" ") }),
  );
}
