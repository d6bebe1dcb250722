// Keeps what is being looked at in the page's address, so that a reload or a link returns there.

/** Gives any of `game`, `time` (in seconds), `team`, `bot` (a name) and `negotiation`. */
export function readAddress() {
  const { game, time, team, bot, negotiation } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return {
    game,
    bot,
    time: Number.isFinite(parseFloat(time)) ? parseFloat(time) : undefined,
    team: ["T", "CT"].find((side) => side === team?.trim().toUpperCase()) ?? "",
    negotiation: parseInt(negotiation) || undefined,
  };
}

export function writeAddress(fields) {
  const hash = new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();
  if (hash !== location.hash.slice(1)) history.replaceState(null, "", hash ? `#${hash}` : location.pathname);
}
