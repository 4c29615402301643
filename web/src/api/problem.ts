/** A failed request. `code` is the API's, or one of the page's own when no response came. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    /** Milliseconds that the server asked us to wait. */
    readonly retryAfter = 0,
    /** Why a token is no longer accepted. */
    readonly reason?: string,
  ) {
    super(detail);
  }

  /** Whether the same request may yet succeed. Only Chirper can refuse it for good, and not a proxy. */
  get transient(): boolean {
    return this.status >= 500 || this.status === 429 || this.code === "unknown";
  }

  /** The detail, written as a sentence. */
  get sentence(): string {
    return this.message.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.!?])$/, ".");
  }
}

export function unreachable(): Problem {
  return new Problem(503, "unreachable", "Chirper can’t be reached");
}

/** Reads an error response, which may come from a proxy that knows nothing of problem+json. */
export function problemFrom(response: Response, text: string): Problem {
  let body: { code?: string; detail?: string; reason?: string } | undefined;
  try {
    body = JSON.parse(text);
  } catch {
    body = undefined;
  }
  const retryAfter = 1000 * (Number(response.headers.get("Retry-After")) || 0);
  const detail = body?.detail || `the server answered ${response.status}`;
  return new Problem(response.status, body?.code ?? "unknown", detail, retryAfter, body?.reason);
}

/** Anything thrown that isn't a Problem is a fault of the page, so it is logged as well as shown. */
export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem(0, "page_error", "something went wrong in this page");
}
