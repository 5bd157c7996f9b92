// The shapes of what the page keeps. docs/internals/formats.md says how they are stored.

import type {
  Ending,
  JudgedMove,
  Move,
  Rules,
  Side,
  Usi,
} from "../../../taishi-wasm/site/engine/types.js";

export type * from "../../../taishi-wasm/site/engine/taishi.js";

/** For each run of changes that led to a state, by the run's random name, how many changes it has made. */
export type Ancestry = Record<string, number>;

/** A move in each notation. Its side follows from where it is played. */
export type MoveName = Omit<Move, "side">;

export interface TreeNode {
  /** The start position's node has no move, and no parent. */
  move: Usi | "";
  en: string;
  ja: string;
  side: Side;
  parent: number;
  children: number[];
  comment?: string;
  mark?: string | null;
  /** The time that the move took, in milliseconds. */
  time?: number | null;
  /** An engine's score for the mover, and its depth. */
  score?: [number, number] | null;
  /** The result of a line that ends here, and is no longer the main one. */
  ending?: Ending | null;
}

export interface Tree {
  /** The start position, as an SFEN. */
  start: string;
  rules: Rules;
  /** Black's name and White's. */
  players: [string, string];
  tags: [string, string][];
  nodes: Record<number, TreeNode>;
  /** The last node of the main line. */
  tip: number;
  /** Whether a move at the tip extends the main line. Otherwise it is only a try. */
  grows: boolean;
  ending: Ending | null;
}

/** A position, named by the moves that lead to it. */
export interface Spot {
  tree: Tree;
  cursor: number;
}

/** The times are in milliseconds. */
export interface Clock {
  /** The minutes, seconds of increment and seconds of byoyomi that the game began with. */
  control: number[];
  /** What each side had when this turn began. */
  black: number;
  white: number;
  increment: number;
  byoyomi: number;
  /** What the side to move has used of this turn. It grows without making a revision. */
  spent: number;
}

export interface Match {
  /** The side that a person plays against Taishi, or `both` for two people. */
  human: Side | "both";
  level: number;
  clock: Clock | null;
}

/** What a review says of one move. */
export interface Judged {
  /** Black's chance after the move, out of 100. */
  chance: number;
  mark: string | null;
  best?: Usi;
  cost?: JudgedMove["cost"];
  repeats?: number | null;
  /** Version 3 stored only the names of these moves. */
  refutation?: (MoveName | Omit<MoveName, "move">)[];
}

export interface Rating {
  accuracy: number | null;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
}

export interface StoredReview {
  /** The last node of the line that was reviewed. */
  last: number;
  rules: Rules;
  /** Black's chance in the start position. */
  chance: number;
  moves: Judged[];
  players: Rating[];
}

/** A game or a study. An item never changes: a change makes a new one. */
export interface Item {
  id: string;
  /** It is empty for a draft, which is an item that is not in the library yet. */
  ancestry: Ancestry;
  /** When the game was played, or else when the study was begun. */
  played: number;
  updated: number;
  /** Whether it is in the bin. That is no part of a revision, since each browser has its own bin. */
  isDeleted: boolean;
  /** Whether it began as a copy of another item, which a list must then tell it from. */
  isCopy?: boolean;
  tree: Tree;
  /** What makes it a game that is played on this page, and not a study. */
  match: Match | null;
  review: StoredReview | null;
}

/** What a list needs of an item. */
export interface Summary extends Omit<Item, "ancestry" | "tree" | "review"> {
  tree: Pick<Tree, "start" | "players" | "tags" | "ending">;
  plies: number;
}

/** Items as text, by their ids. */
export type Texts = Map<string, string>;

/** A state of an item that is to be stored. */
export interface Offer {
  text: string;
  /** If this is false, only the clock or the bin has changed, which is no reason to bring back an erased item. */
  hasWork: boolean;
  /** Whether the user wants the item in the bin, if they have said. */
  isDeleted?: boolean;
}

/** What storing an offer came to, and the id of the item that now holds its work. */
export interface Outcome {
  kind: "added" | "updated" | "known" | "forked";
  id: string;
  wasDeleted: boolean;
  isDeleted: boolean;
}

/** What the library needs of the browser's database. */
export interface Store {
  /**
   * Reads the items of some families, or else all, and writes what `decide` makes of them, in one transaction.
   * A text of null erases its item. The store's name is new whenever the browser has cleared it.
   */
  update(
    families: string[] | "all",
    decide: (texts: Texts, storeName: string) => Map<string, string | null>,
  ): Promise<void>;
}

/** What the library needs of the browser's Web Locks. */
export interface Locks {
  request(name: string, options: { steal: true } | { signal: AbortSignal }, hold: () => Promise<void>): Promise<unknown>;
}
