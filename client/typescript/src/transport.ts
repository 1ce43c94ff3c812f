import { BackstoryError, isTransient, refusalOf, Unreachable, wasNotBegun } from "./errors.js";

const USUAL_URL = "http://127.0.0.1:8888";
const LONGEST_PAUSE = 60_000;
const HALF_A_PAIR = /\p{Surrogate}/gu;

export interface ServerOptions {
  /** By default BACKSTORY_URL, or else http://127.0.0.1:8888. */
  url?: string;
  /** By default BACKSTORY_API_KEY. */
  apiKey?: string;
  /** Seconds, for each request; 60 by default. */
  timeout?: number;
  /** How often to try again when the server is unreachable or busy; 3 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface Request {
  method: string;
  path: string;
  body?: object;
  query?: object;
  /** False if sending it twice could store or bill it twice. */
  isRepeatable?: boolean;
  /** In the time of `Date.now`. No attempt goes on after it. */
  deadline?: number;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

function variable(name: string): string | undefined {
  return (globalThis as { process?: { env?: Record<string, string | undefined> } }).process?.env?.[name];
}

/** Sends requests to one server, and retries them. */
export class Transport {
  readonly url: string;
  readonly #headers: Record<string, string> = { "Content-Type": "application/json" };
  readonly #options: Omit<ServerOptions, "apiKey">;

  constructor({ apiKey, ...options }: ServerOptions) {
    this.#options = options;
    this.url = (options.url || variable("BACKSTORY_URL") || USUAL_URL).trim().replace(/(\/v1)?\/*$/, "");
    if (!/^https?:\/\//.test(this.url)) {
      throw new TypeError(`Backstory's address begins with http:// or https://, and '${this.url}' does not`);
    }
    const key = (apiKey || variable("BACKSTORY_API_KEY") || "").trim();
    if (/[^ -~]/.test(key)) throw new TypeError("The API key has a character that no key has");
    if (key) this.#headers.Authorization = `Bearer ${key}`;
  }

  async send<Reply>(request: Request): Promise<Reply> {
    const mayRetry = request.isRepeatable === false ? wasNotBegun : isTransient;
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.sendOnce(request);
      } catch (error) {
        if (
          !(error instanceof BackstoryError && mayRetry(error)) ||
          attempt >= (this.#options.retries ?? 3)
        ) {
          throw error;
        }
        const backOff = Math.random() * Math.min(500 * 2 ** attempt, 8000);
        const pause = Math.min(Math.max(1000 * error.retryAfter, backOff), LONGEST_PAUSE);
        if (Date.now() + pause >= (request.deadline ?? Infinity)) throw error;
        await sleep(pause);
      }
    }
  }

  private async sendOnce<Reply>({ method, path, body, query, deadline = Infinity }: Request): Promise<Reply> {
    const pairs = Object.entries(query ?? {}).flatMap(([name, values]) =>
      [values].flat().flatMap((value) => (value === undefined ? [] : [[name, String(value)]])),
    );
    const url = `${this.url}/v1/default/banks/${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
    const left = Math.min(1000 * (this.#options.timeout ?? 60), deadline - Date.now());
    const options = {
      method,
      headers: this.#headers,
      body: body && JSON.stringify(body, encodable),
      signal: AbortSignal.timeout(Math.max(Math.ceil(left), 1)),
    };
    let response: Response;
    let text: string;
    try {
      response = await (this.#options.fetch ?? fetch)(url, options);
      text = await response.text();
    } catch (cause) {
      const { name, cause: inner } = cause as { name: string; cause?: { code?: string } };
      const why = inner?.code ?? (name === "TypeError" ? "no connection" : name);
      const message = `Backstory did not answer at ${this.url} (${why})`;
      throw new Unreachable(message, undefined, 0, { cause });
    }
    const reply = parsed(text);
    if (!response.ok || reply === undefined) throw refusalOf(response, reply, url);
    return reply as Reply;
  }
}

/** Replaces half an emoji, such as `slice` leaves, which UTF-8 cannot carry. */
function encodable(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(HALF_A_PAIR, "\ufffd") : value;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined; // a proxy's page, or another server
  }
}
