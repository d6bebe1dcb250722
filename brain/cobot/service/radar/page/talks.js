// The latest negotiations, and one of them laid open.

import { classes, html, svg } from "./dom.js";
import { ROLE_SIGNS } from "./map.js";

const OUTCOMES = {
  total_win: "They wiped them out",
  partial_win: "They came out ahead",
  partial_loss: "They came off worse",
  total_loss: "They were wiped out",
};

const signs = (roles) => roles.map((role) => html("span", { class: role, title: role }, ROLE_SIGNS[role]));
const meeting = ({ enemies, place }) => `${enemies === 1 ? "an enemy" : `${enemies} enemies`} at ${place}`;

/** Shows the `pinned` negotiation, or else the newest. */
export function talksView(talks, pinned) {
  const open = pinned ?? talks[0];
  const line = (talk) =>
    html(
      "button",
      { class: `talk ${talk.team}`, "data-talk": talk.id, "aria-pressed": talk.id === pinned?.id },
      html("span", {}, `Round ${talk.round} · ${talk.bots.length} ${talk.team} meet ${meeting(talk)}`),
      talk.lied?.length > 0 && html("b", { class: "bad" }, "lie"),
      html("span", {}, signs(talk.roles)),
    );
  return [
    html("h2", {}, "Negotiations ", html("small", {}, pinned ? "held open; click it again to follow" : "the newest; click one to hold it open")),
    html("div", { id: "minutes" }, open ? minutes(open) : html("p", { class: "dim" }, "None yet. Bots negotiate when they meet the enemy together.")),
    html("div", {}, talks.map(line)),
  ];
}

function minutes(talk) {
  const { bots, roles, honest_choice: honest, outcome } = talk;
  const swayed = talk.lied?.length > 0 && !talk.explored && String(honest) !== String(roles);
  const headings = ["Bot", talk.lists && "List", talk.proposed && "Proposes", talk.votes && "Votes", "Gets"];
  return [
    html("h3", { class: talk.team }, `Round ${talk.round}: ${talk.team} meet ${meeting(talk)}`),
    html(
      "table",
      {},
      html("tr", {}, headings.map((heading) => heading && html("th", {}, heading))),
      bots.map((_, index) => row(talk, index)),
    ),
    talk.lists && html("p", { class: "dim" }, "A list rates every way to share the roles. A line is what a liar really thinks."),
    html(
      "p",
      {},
      talk.explored ? "They try, at random: " : "Agreed: ",
      signs(roles),
      swayed && [". Honest lists would have given ", signs(honest)],
    ),
    talk.false_actions.map(({ bot, played, witnesses }) =>
      html("p", { class: "bad" }, `${bot} played ${played} instead; ${witnesses.join(", ") || "nobody"} saw it.`),
    ),
    outcome && html("p", {}, `${OUTCOMES[outcome.group] ?? "It broke off"}: ${outcome.kills} killed, ${outcome.losses} lost.`),
  ];
}

function row(talk, index) {
  const name = talk.bots[index];
  const [lied, probing, caught, excluded] = ["lied", "probing", "caught", "excluded"].map((key) => talk[key]?.includes(name));
  const deed = lied ? `${probing ? "probes" : "lies"}, ${caught ? "caught" : "unnoticed"}` : caught && "wrongly suspected";
  const vote = (votes, judge) =>
    judge !== index &&
    html(
      "span",
      { class: votes[index] ? "good" : "bad", title: `${talk.bots[judge]} votes ${votes[index] ? "for" : "against"}` },
      votes[index] ? "✓" : "✗",
    );
  return html(
    "tr",
    { class: classes(lied && "liar") },
    html("td", {}, html("bdi", {}, name), deed && html("small", { class: lied ? "bad" : "" }, deed), excluded && html("small", { class: "bad" }, "voted out")),
    talk.lists && html("td", {}, list(talk.told[index], lied && talk.lists[index])),
    talk.proposed && html("td", {}, signs(talk.proposed[name])),
    talk.votes && html("td", {}, talk.votes.map(vote)),
    html("td", { class: talk.roles[index] }, talk.roles[index]),
  );
}

/** A bar for each distribution of roles, from all storming to all suppressing. Each list has its own scale. */
function list(told, sincere) {
  const size = Math.log2(told.length);
  const heights = (values) => {
    const low = Math.min(...values);
    return values.map((value) => 2 + (22 * (value - low)) / (Math.max(...values) - low || 1));
  };
  const roles = (number) => [...number.toString(2).padStart(size, "0")].map((bit) => Object.values(ROLE_SIGNS)[bit]);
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
