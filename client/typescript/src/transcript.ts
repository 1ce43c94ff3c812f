const LATEST = 6; // messages, that the context is asked about and that an exchange is said to follow
const LONGEST_ASKED = 20_000; // characters of each, so that all fit in one request for the context

export interface Said {
  role: string;
  content: string;
}

export interface Exchange {
  content: Said[];
  follows: Said[];
}

/** Returns the text among some parts, without pictures, reasoning or calls to tools. */
export function textOf(content: string | readonly object[], between = "\n"): string {
  if (typeof content === "string") return content;
  const parts = content as readonly { type?: string; text?: string }[];
  return parts.flatMap((part) => (part.type === "text" && part.text ? [part.text] : [])).join(between);
}

/** What the user and the assistant have said. All that the assistant says in a row is one answer. */
export class Transcript {
  private readonly said: Said[] = []; // up to the user's last message
  private begun: string[] = []; // the answer so far: words beside calls to tools
  private readonly prefill: string;

  constructor(messages: readonly { role: string; content: string | readonly object[] }[]) {
    for (const { role, content } of messages) {
      if (role === "assistant") {
        this.begun.push(textOf(content));
      } else if (role === "user") {
        if (this.begun.length) this.said.push({ role: "assistant", content: paragraphs(this.begun) });
        this.said.push({ role, content: textOf(content) });
        this.begun = [];
      }
    }
    this.prefill = (messages.at(-1)?.role === "assistant" && this.begun.pop()) || "";
  }

  latest(): Said[] {
    return latest(this.said).map((one) => ({ ...one, content: one.content.slice(-LONGEST_ASKED) }));
  }

  /** Returns each of the user's messages since the last answer, of which some may be stored already. */
  questions(): Exchange[] {
    const start = this.said.findLastIndex((one) => one.role !== "user") + 1;
    return this.said
      .slice(start)
      .map((one, place) => ({ content: latest([one]), follows: latest(this.said.slice(0, start + place)) }))
      .filter((exchange) => exchange.content.length);
  }

  /** Returns the last message with its answer, if that has words. Some providers repeat a prefill. */
  answered(text: string): Exchange[] {
    const content = paragraphs([...this.begun, text.startsWith(this.prefill) ? text : this.prefill + text]);
    const exchange = [...this.said.slice(-1), { role: "assistant", content }];
    return content.trim() ? [{ content: latest(exchange), follows: latest(this.said.slice(0, -1)) }] : [];
  }
}

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

function latest(said: Said[]): Said[] {
  const spoken = said.filter((one) => one.content.trim()).slice(-LATEST);
  return spoken.map((one) => ({ ...one, content: one.content.replaceAll("\0", "\ufffd") }));
}
