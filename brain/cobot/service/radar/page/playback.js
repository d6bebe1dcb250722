// Fetches a game's frames: the newest of a live one, or any of a recording's.

const CACHED_PARTS = 4;
const TIMEOUT_SECONDS = 30;

export async function fetchJson(path, seconds = TIMEOUT_SECONDS) {
  const response = await fetch(path, { signal: AbortSignal.timeout(1000 * seconds) });
  if (!response.ok) throw Object.assign(new Error(`${path}: ${response.status}`), { status: response.status });
  return response.json();
}

/** A frame has no `talks` if they are the previous frame's. */
function withTalks(frames) {
  frames.forEach((frame, index) => (frame.talks ??= frames[index - 1].talks));
  return frames;
}

export class Playback {
  #parts = new Map();

  /** `game` is an entry of /games, and is replaced as the recording grows. */
  constructor(game) {
    this.game = game;
    this.position = 0;
  }

  get atEnd() {
    return !this.game.live && this.position >= this.game.frames - 1;
  }

  seek(position) {
    this.position = Math.max(0, Math.min(position, this.game.frames - 1));
  }

  /** The frame at the present position, or undefined if there is none yet. */
  async frame() {
    const { id, live, frames, part_frames: size } = this.game;
    if (live) return (await fetchJson(`games/${id}/frames/0`))[0];
    if (!frames) return undefined;
    const position = this.position;
    return (await this.#part(Math.floor(position / size)))[position % size];
  }

  #part(number) {
    if (!this.#parts.has(number)) {
      const part = fetchJson(`games/${this.game.id}/frames/${number}`).then(withTalks);
      part.catch(() => this.#parts.delete(number));
      this.#parts.set(number, part);
      if (this.#parts.size > CACHED_PARTS) this.#parts.delete(this.#parts.keys().next().value);
    }
    return this.#parts.get(number);
  }
}
