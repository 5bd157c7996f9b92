import type * as types from "./types.js";

export type * from "./types.js";
export type Report = Extract<types.Update, { lines: unknown }>;
export type Review = Extract<types.Update, { players: unknown }>;

/** What each request takes, and what it gives. */
export interface Requests {
  setup: [undefined, types.Setup];
  /** SVG symbols for the pieces. */
  pieces: [undefined, string];
  position: [types.Game, types.Position];
  /** Each move's exact result, in an ending of three pieces. */
  solve: [types.Game, types.SolvedMove[] | null];
  /** The opening book's moves, best first. */
  book: [types.Game, types.ExploredMove[]];
  /** An SFEN. */
  compose: [types.Composition, string];
  import: [Blob, types.Import];
  export: [types.Export, string];
  /** It thinks for a second, or by `clock`. At full strength it plays from the book, unless `moves` are given. */
  move: [types.SearchRequest, Report];
  /** It goes on for five minutes, or until it is aborted. */
  analyse: [types.SearchRequest, Report];
  review: [types.Game, Review];
  /**
   * What the opponent would do if it were their move. There is no line if the side to move is in check, if the
   * game is over, or if the opponent would have no move.
   */
  threat: [types.Game, Report];
  /** It tries for ten seconds to prove a win, to shorten it, and to find its cooks. */
  mate: [types.Game, types.Proof];
}

export interface Options<Message> {
  /** Stops the work, and rejects the promise. */
  signal?: AbortSignal;
  /** Hears of each depth of an analysis, of a review's progress, and of the answer. */
  onMessage?: (message: Message) => void;
}

/** The messages that a request sends on its way, the answer included. */
export type Messages<Route extends keyof Requests> = Route extends "review"
  ? Review | { progress: number; chances?: number[] }
  : Route extends "mate"
    ? Extract<types.Update, { searched: number }>
    : Requests[Route][1];

/** The engine. It works in up to five workers, so the page stays responsive. */
export class Taishi {
  /** It rejects with an `Error` that names the cause, and has the fields of a `Refusal`. */
  request<Route extends keyof Requests>(
    route: Route,
    body?: Requests[Route][0],
    options?: Options<Messages<Route>>,
  ): Promise<Requests[Route][1]>;
}
