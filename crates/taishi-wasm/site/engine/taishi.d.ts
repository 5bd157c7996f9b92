export type Side = "black" | "white";
export type Rules = "standard" | "bare-king" | "fairy-stockfish";
/** SFEN symbols by square, as in `{"5i": "K", "5b": "e"}`. */
export type Pieces = Record<string, string>;

export interface Game {
  /** As in USI's `position` command: `startpos moves 7g7f`, or an SFEN with or without moves. */
  position: string;
  rules: Rules;
}

export interface Move {
  /** As in USI, such as `7g7f`. */
  move: string;
  side: Side;
  /** Its name in English, and in Japanese. */
  en: string;
  ja: string;
}

export interface Ending {
  winner: Side | null;
  reason: string;
}

export interface Position {
  sfen: string;
  turn: Side;
  pieces: Pieces;
  legal: Move[];
  /** The square of a royal that is in check. */
  check: string | null;
  ending: Ending | null;
}

export interface Report {
  /** Best first. `score` is text, for Black, and `chance` is Black's expected result out of 100. */
  lines: { score: string; chance: number; depth: number; moves: Move[] }[];
  nps: number;
}

export interface Review {
  /** Black's expected result before the first move. */
  chance: number;
  moves: { chance: number; mark: "?!" | "?" | "??" | null; better: Move[] }[];
  players: {
    name: string;
    accuracy: number | null;
    inaccuracies: number;
    mistakes: number;
    blunders: number;
  }[];
}

export interface Notes {
  comment?: string;
  mark?: string | null;
  /** In milliseconds. */
  time?: number | null;
  /** For the mover, and its depth. */
  score?: [number, number] | null;
}

export interface Header {
  /** An SFEN. */
  start: string;
  players: [string, string];
  tags: [string, string][];
  ending?: Ending | null;
  rules?: Rules | null;
}

export interface Setup {
  /** The SFEN of the even game and of each handicap. */
  starts: Record<string, string>;
  pieces: Pieces;
  /** How each kind moves, as offsets to the right and down. */
  kinds: { symbol: string; steps: number[][]; slides: number[][]; promoted: string | null }[];
  /** Every `chance` is that of two players at this level. */
  level: number;
}

/** What each request takes, and what it gives. */
export interface Requests {
  setup: [undefined, Setup];
  /** SVG symbols for the pieces. */
  pieces: [undefined, string];
  position: [Game, Position];
  /** Each move's exact result, in an ending of three pieces. */
  solve: [Game, (Move & { result: "win" | "draw" | "loss"; plies: number | null })[] | null];
  /** The opening book's moves, best first, with `score` and `chance` as in a `Report`. */
  book: [Game, (Move & { score: string | null; chance: number | null; count: number; playable: boolean })[]];
  /** An SFEN. */
  compose: [{ pieces: Pieces; turn: Side }, string];
  /** A file's first game. Node 0 is the start, so `nodes` begins with node 1. */
  import: [
    Blob,
    Header & {
      comment: string;
      nodes: (Move & Notes & { parent: number })[];
      hasMore: boolean;
      notes: string[];
      /** The same notes, with their codes. */
      remarks: Refusal[];
    },
  ];
  /** Here `nodes` begins with node 0, and a node's first child is its main line. */
  export: [
    Header & {
      format: "kif" | "pgn" | "usi" | "sfen";
      nodes: (Notes & { move: string; children: number[] })[];
    },
    string,
  ];
  /**
   * It thinks for a second, or by `clock`: the time left, the increment and the byoyomi, in milliseconds.
   * At full strength it plays from the book, unless `moves` are given.
   */
  move: [Game & { skill?: number; clock?: [number, number, number]; moves?: string[] }, Report];
  /** It goes on for five minutes, or until it is aborted. */
  analyse: [Game & { lines?: number }, Report];
  review: [Game, Review];
}

export interface Options<Message> {
  /** Stops the work, and rejects the promise. */
  signal?: AbortSignal;
  /** Hears of each depth of an analysis, of a review's progress, and of the answer. */
  onMessage?: (message: Message) => void;
}

/** The engine. It works in up to three workers, so the page stays responsive. */
export class Taishi {
  /** It rejects with an `Error` that names the cause. */
  request<Route extends keyof Requests>(
    route: Route,
    body?: Requests[Route][0],
    options?: Options<Route extends "review" ? Review | { progress: number } : Requests[Route][1]>,
  ): Promise<Requests[Route][1]>;
}

/** A request that is refused throws an `Error` that has these fields too. */
export interface Refusal {
  /** All of it, in English. */
  error: string;
  /** Its kind, such as `not-a-move`, and what a translation would name. */
  code: string;
  values: string[];
  /** The line of a file, and the move of a `position` command, that it is about. */
  line?: number | null;
  move?: number | null;
}
