// Chooses which of the brain's games to show, and says what is wrong when none is coming through.

const SILENT_SECONDS = 2;

export const isSilent = (game) => game.silent_seconds > SILENT_SECONDS;

/**
 * The game with the `wanted` id, unless it has ended or fallen silent and another has just begun: that is its server
 * after a map change or a restart. `before` is the previous list of games.
 */
export function chooseGame(games, wanted, before) {
  const current = games.find(({ id }) => id === wanted);
  if (current && !isSilent(current)) return current;
  const playing = games.filter((game) => !isSilent(game));
  return playing.find((game) => !before.some(({ id }) => id === game.id)) ?? current ?? playing[0] ?? games[0];
}

export function gameLabel(game, index, games) {
  return `${games.length > 1 ? `${index + 1}: ` : ""}${game.map}${isSilent(game) ? " (silent)" : ""}`;
}

export function silenceNotice(game) {
  return isSilent(game) ? `The game server has sent nothing for ${Math.round(game.silent_seconds)} s.` : "";
}

export function failureNotice(error) {
  return `${error.status === 503 ? "The brain is stuck" : "The brain does not answer"}. Trying again…`;
}
