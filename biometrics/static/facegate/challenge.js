// Plays one challenge against this page's CaptureView. The server alone judges the frames.

import { sign } from "./device-key.js";

const FRAME_MILLISECONDS = 100;
const ANSWER_MILLISECONDS = 30_000;

/** The server's own answer that the challenge is over, with words for the user. */
export class Refusal extends Error {
  code = "server";

  constructor({ message, location }) {
    super(message);
    this.location = location;
  }
}

export class Challenge {
  #fields;
  #key;

  /** `fields` is the page's FormData. With a `key`, every frame is signed. */
  constructor(fields, key) {
    this.#fields = fields;
    this.#key = key;
  }

  /** Resolves to the server's last answer once passed. `show` gets each one before it. */
  async play(camera, show, signal) {
    signal.throwIfAborted();
    const { challenge } = await this.#ask("POST", {}, this.#fields);
    for (let frame = 0; ; frame++) {
      signal.throwIfAborted();
      const paced = new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
      const picture = await camera.frame();
      const signature = this.#key ? await sign(this.#key, `${challenge}:${frame}:`, picture) : "";
      const answer = await this.#ask("PUT", { challenge, frame, signature }, picture);
      if (answer.next) return answer;
      signal.throwIfAborted();
      show(answer);
      await paced;
    }
  }

  /** Have the server erase the challenge now. If this is lost, it expires within a minute. */
  async abandon() {
    await this.#send("DELETE", {}, { keepalive: true }).catch(() => {});
  }

  async #ask(method, query, body) {
    const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
    const answer = await (await this.#send(method, query, { body, signal })).json();
    if (answer.error) throw new Refusal(answer);
    return answer;
  }

  #send(method, query, options) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const headers = { "X-CSRFToken": this.#fields.get("csrfmiddlewaretoken") };
    return fetch(url, { method, headers, ...options });
  }
}
