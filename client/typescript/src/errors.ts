/** The server refused a call, could not be reached, or did not finish its work. */
export class BackstoryError extends Error {
  override name = "BackstoryError";

  constructor(
    message: string,
    /** The HTTP status, if there was an answer. */
    readonly status?: number,
    /** Seconds that the server asked to wait. */
    readonly retryAfter = 0,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export class Unreachable extends BackstoryError {}

const TRANSIENT = [429, 502, 503, 504];
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export function isTransient(error: BackstoryError): boolean {
  return error instanceof Unreachable || TRANSIENT.includes(error.status ?? 0);
}

/** Returns whether it is certain that the server did no work: it was not reached, or it said to wait. */
export function wasNotBegun(error: BackstoryError): boolean {
  const code = (error.cause as { cause?: { code?: string } } | undefined)?.cause?.code;
  return error.status === 429 || NEVER_SENT.includes(code ?? "");
}

export function refusalOf(response: Response, reply: unknown, url: string): BackstoryError {
  const detail = (reply as { detail?: unknown } | undefined)?.detail;
  let message = `${new URL(url).host} answered ${response.status}, and not as Backstory does`;
  if (typeof detail === "string") message = detail;
  if (Array.isArray(detail))
    message = detail.map((one) => `${one.loc?.slice(1).join(".")}: ${one.msg}`).join(" ");
  if (response.status === 401) {
    message = `${message.replace(/\.$/, "")}. The client takes its key from apiKey or BACKSTORY_API_KEY`;
  }
  return new BackstoryError(message, response.status, Number(response.headers.get("Retry-After")) || 0);
}
