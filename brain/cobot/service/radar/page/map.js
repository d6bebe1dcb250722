// The map from above: a canvas for the floor, one for the threat map, and SVG for all that can be clicked.

import { byId, classes, render, svg } from "./dom.js";

const FLOOR_PIXELS = 1400; // along the longer side
const HEAT_PIXELS = 350;
const MARGIN = 160; // map units, as are the next two
const WALL = 10;
const GLOW_RADIUS = 190;
const CONTACT_SECONDS = 8;
const NAME_OFFSETS = [16, -16, 29, -29]; // pixels above a player to try for its name, until one is free
const ENEMY = { T: "CT", CT: "T" };
export const ROLE_SYMBOLS = { storm: "▲", suppress: "■", trade: "△", flank: "◆", anchor: "□", peek: "◇" };

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function glow(side) {
  const context = new OffscreenCanvas(64, 64).getContext("2d");
  context.fillStyle = context.createRadialGradient(32, 32, 0, 32, 32, 32);
  context.fillStyle.addColorStop(0, colour(side));
  context.fillStyle.addColorStop(1, `${colour(side)}00`);
  context.fillRect(0, 0, 64, 64);
  return context.canvas;
}

/** Returns a function that accepts a label only if it overlaps none of the labels accepted before. */
function labelCollisionCheck() {
  const taken = [];
  return (text, x, y) => {
    const half = 3.3 * text.length + 2;
    const clear = taken.every((box) => Math.abs(box.x - x) > box.half + half || Math.abs(box.y - y) > 12);
    if (clear) taken.push({ x, y, half });
    return clear;
  };
}

export class MapView {
  constructor(mapData) {
    this.mapData = mapData;
    mapData.places.sort((one, other) => one.name.length - other.name.length); // short names get room first
    const floor = new Int16Array(Uint8Array.from(atob(mapData.floor), (byte) => byte.charCodeAt(0)).buffer);
    this.nodes = Array.from({ length: floor.length / 3 }, (_, node) => floor.subarray(3 * node, 3 * node + 3));
    this.nodes.sort((one, other) => one[2] - other[2]);
    const edge = (axis, pick) => this.nodes.reduce((far, node) => pick(far, node[axis]), this.nodes[0][axis]);
    this.left = edge(0, Math.min) - MARGIN;
    this.top = edge(1, Math.max) + MARGIN;
    this.width = edge(0, Math.max) + MARGIN - this.left;
    this.height = this.top - edge(1, Math.min) + MARGIN;
    this.glows = { T: glow("T"), CT: glow("CT") };
    this.#drawFloor();
    this.heat = this.#context("heat", HEAT_PIXELS);
    this.mask = new OffscreenCanvas(this.heat.canvas.width, this.heat.canvas.height);
    this.mask.getContext("2d").drawImage(byId("floor"), 0, 0, this.mask.width, this.mask.height);
  }

  draw(frame, sides, chosenSlot) {
    this.#drawHeat(frame, sides);
    const { clientWidth, clientHeight } = byId("map");
    const scale = Math.min(clientWidth / this.width, clientHeight / this.height);
    const point = ([x, y]) => [
      Math.round(clientWidth / 2 + (x - this.left - this.width / 2) * scale),
      Math.round(clientHeight / 2 + (this.top - y - this.height / 2) * scale),
    ];
    const at = (pos) => ({ style: `transform: translate(${point(pos).join("px, ")}px)` });
    const players = frame.players.filter((player) => player.pos && sides.includes(player.team));
    const known = (things, draw) =>
      svg("g", {}, sides.map((side) => frame.teams[side][things].map((thing) => draw(thing, side))));
    const route = ({ team, slot, pos, route: ahead }) =>
      svg("polyline", {
        class: classes("route", team, slot === chosenSlot && "chosen"),
        points: [pos, ...ahead].map(point).join(" "),
      });
    const contact = ({ pos, age }, side) =>
      svg("circle", { class: `contact ${ENEMY[side]}`, r: 12, opacity: 1 - age / CONTACT_SECONDS, ...at(pos) });
    const [placeFits, nameFits] = [labelCollisionCheck(), labelCollisionCheck()];
    const place = ({ name, pos }) =>
      placeFits(name, ...point(pos)) && svg("text", { class: classes("place", name.length === 1 && "site"), ...at(pos) }, name);
    const nameOffset = ({ name, pos, alive }) => {
      const [x, y] = point(pos);
      return alive && NAME_OFFSETS.find((by) => nameFits(name, x, y - by));
    };
    render(
      byId("markers"),
      svg("g", {}, this.mapData.places.map(place)),
      svg("g", {}, players.filter((player) => player.route).map(route)),
      known("contacts", contact),
      known("hostages", (pos) => svg("text", { class: "hostage", ...at(pos) }, "H")),
      known("bombs", (pos) => svg("text", { class: "bomb", ...at(pos) }, "C4")),
      svg("g", {}, players.map((player) => marker(player, at(player.pos), nameOffset(player), player.slot === chosenSlot))),
    );
  }

  /** Sizes a canvas, and returns its context, set up to draw in map units. */
  #context(id, pixels) {
    const scale = pixels / Math.max(this.width, this.height);
    const size = { width: Math.ceil(this.width * scale), height: Math.ceil(this.height * scale) };
    const context = Object.assign(byId(id), size).getContext("2d");
    context.setTransform(scale, 0, 0, -scale, -this.left * scale, this.top * scale);
    return context;
  }

  /** Higher ground is lighter, and covers what lies under it. */
  #drawFloor() {
    const context = this.#context("floor", FLOOR_PIXELS);
    const reach = this.mapData.grid * 0.75;
    const tile = ([x, y], half) => context.fillRect(x - half, y - half, 2 * half, 2 * half);
    const [low, high] = [0.02, 0.98].map((share) => this.nodes[Math.floor(share * this.nodes.length)][2]);
    context.fillStyle = colour("wall");
    for (const node of this.nodes) tile(node, reach + WALL);
    for (const node of this.nodes) {
      const height = Math.max(0, Math.min(1, (node[2] - low) / Math.max(high - low, 200)));
      context.fillStyle = `hsl(213 20% ${14 + 13 * height}%)`;
      tile(node, reach);
    }
    context.fillStyle = colour("zone");
    for (const node of this.mapData.zones.flat()) tile(node, reach / 3);
  }

  #drawHeat(frame, sides) {
    const context = this.heat;
    context.globalCompositeOperation = "source-over";
    context.clearRect(this.left, this.top, this.width, -this.height);
    for (const side of sides) {
      const [spots, thousandths] = frame.teams[side].heat;
      spots.forEach((spot, index) => {
        const [x, y] = this.mapData.spots[spot];
        context.globalAlpha = Math.min(0.8, 0.8 * (thousandths[index] / 1000) ** 0.5);
        context.drawImage(this.glows[ENEMY[side]], x - GLOW_RADIUS, y - GLOW_RADIUS, 2 * GLOW_RADIUS, 2 * GLOW_RADIUS);
      });
    }
    context.save();
    context.resetTransform();
    Object.assign(context, { globalAlpha: 1, globalCompositeOperation: "destination-in" });
    context.drawImage(this.mask, 0, 0);
    context.restore();
  }
}

function marker({ slot, team, name, alive, yaw, role, states = [] }, place, nameOffset, chosen) {
  const attributes = { class: classes("marker", team, chosen && "chosen", !alive && "dead"), "data-slot": slot };
  return svg(
    "g",
    { ...attributes, ...place },
    alive
      ? [
          yaw !== undefined && svg("path", { class: "view", d: "M0 0L21-14A25 25 0 0 1 21 14Z", transform: `rotate(${-yaw})` }),
          svg("circle", { r: 7, class: classes(states.includes("has bomb") && "carrier") }),
          svg("text", { class: "sign" }, ROLE_SYMBOLS[role]),
          (nameOffset || chosen) && svg("text", { class: "name", y: -(nameOffset ?? NAME_OFFSETS[0]) }, name),
        ]
      : svg("path", { class: "cross", d: "M-4-4L4 4M4-4L-4 4" }),
    svg("title", {}, name),
  );
}
