// This file is made from the Rust types, and a test in taishi-board checks it.

export type Side = "black" | "white";
export type Rules = "standard" | "bare-king" | "fairy-stockfish";
/** A file and a rank, from `1a` at Black's far right to `9i` at Black's near left. */
export type Square = `${1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}${"a" | "b" | "c" | "d" | "e" | "f" | "g" | "h" | "i"}`;
/** A move in USI notation: its origin, its destination, and `+` if it promotes. */
export type Usi = `${Square}${Square}${"" | "+"}`;
/** A piece's SFEN symbol, which is in upper case for Black and in lower case for White. */
export type Piece = KindSymbol | Lowercase<KindSymbol>;
/** The pieces by square, as in `{"5i": "K", "5b": "e"}`. */
export type Pieces = Partial<Record<Square, Piece>>;
/** The SFEN symbol of a kind of piece. */
export type KindSymbol = "P" | "L" | "N" | "S" | "B" | "R" | "E" | "G" | "+P" | "+L" | "+N" | "+S" | "+B" | "+R" | "+E" | "K";

/**
 * A game, and the preset (the set of rules) under which it is played.
 */
export type Game = { 
/**
 * The argument of a `position` command.
 */
position: string, 
/**
 * The preset's name.
 */
rules: Rules, };

/**
 * A move, written in each notation that the page shows.
 */
export type Move = { 
/**
 * The move in USI notation, such as `8h2b+`.
 */
move: Usi, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * The move in English notation, such as `Bx2b+`.
 */
en: string, 
/**
 * The move in Japanese notation, such as `２二角成` or `５八金右`.
 */
ja: string, };

/**
 * How a game ended.
 */
export type Ending = { 
/**
 * The winner: `black`, `white`, or null for a draw.
 */
winner: Side | null, 
/**
 * Why the game ended, in Taishi's words or in those of the imported record.
 */
reason: string, };

/**
 * A position, with what can be done in it.
 */
export type Position = { 
/**
 * The position.
 */
sfen: string, 
/**
 * `black` or `white`.
 */
turn: Side, 
/**
 * The pieces, in the same form as in a `Composition`.
 */
pieces: Pieces, 
/**
 * The legal moves. The list is empty once the game is over.
 */
legal: Array<Move>, 
/**
 * The square of the king or crown prince that is in check, if any.
 */
check: Square | null, 
/**
 * The result, if the game is over.
 */
ending: Ending | null, };

/**
 * How a kind of piece moves from the middle of the board, as offsets to the right and down.
 */
export type Kind = { symbol: KindSymbol, steps: Array<[number, number]>, slides: Array<[number, number]>, promoted: KindSymbol | null, };

/**
 * The constant data that the page loads at its start.
 */
export type Setup = { 
/**
 * The start positions as SFENs, by name: first the game with no handicap, then the handicaps from the smallest.
 */
starts: Record<string, string>, 
/**
 * The pieces of the usual start position, in the same form as in a `Composition`.
 */
pieces: Pieces, 
/**
 * Every kind of piece.
 */
kinds: Array<Kind>, 
/**
 * The skill level that winning chances assume for both players.
 */
level: number, };

/**
 * A position as the page's position editor holds it.
 */
export type Composition = { 
/**
 * Each piece's SFEN symbol, keyed by its square's USI name.
 */
pieces: Record<string, string>, 
/**
 * `black` or `white`.
 */
turn: Side, };

/**
 * A move with its result for the side that makes it.
 */
export type SolvedMove = { 
/**
 * `win`, `draw` or `loss`.
 */
result: 'win' | 'draw' | 'loss', 
/**
 * The plies to the end of the game, this move included. It is absent for a draw, and where perpetual check
 * decides the game.
 */
plies: number | null, 
/**
 * The move in USI notation, such as `8h2b+`.
 */
move: Usi, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * The move in English notation, such as `Bx2b+`.
 */
en: string, 
/**
 * The move in Japanese notation, such as `２二角成` or `５八金右`.
 */
ja: string, };

/**
 * A move of the opening book. A move that has not been searched has no score and no chance.
 */
export type ExploredMove = { 
/**
 * The score from Black's point of view, as text.
 */
score: string | null, 
/**
 * Black's expected result, out of 100.
 */
chance: number | null, 
/**
 * The number of games in which the move was played.
 */
count: number, 
/**
 * Whether the engine may choose this move.
 */
playable: boolean, 
/**
 * The move in USI notation, such as `8h2b+`.
 */
move: Usi, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * The move in English notation, such as `Bx2b+`.
 */
en: string, 
/**
 * The move in Japanese notation, such as `２二角成` or `５八金右`.
 */
ja: string, };

/**
 * The games of a file.
 */
export type Import = { 
/**
 * The games after the first.
 */
more: Array<ImportedGame>, 
/**
 * Whether `more` has any game.
 */
hasMore: boolean, 
/**
 * Notes, in English, on the parts of the file that were skipped.
 */
notes: Array<string>, 
/**
 * The `notes` again, with the codes by which the page translates them.
 */
remarks: Array<Refusal>, 
/**
 * The error of each game that could not be read.
 */
faults: Array<Refusal>, 
/**
 * The start position, as an SFEN.
 */
start: string, players: [string, string], tags: Array<[string, string]>, comment: string, 
/**
 * The nodes from number 1 on. Node 0, the start position, is left out.
 */
nodes: Array<ImportNode>, ending: Ending | null, 
/**
 * The preset, if the record names one.
 */
rules: Rules | null, };

/**
 * A game of an [`Import`].
 */
export type ImportedGame = { 
/**
 * The start position, as an SFEN.
 */
start: string, players: [string, string], tags: Array<[string, string]>, comment: string, 
/**
 * The nodes from number 1 on. Node 0, the start position, is left out.
 */
nodes: Array<ImportNode>, ending: Ending | null, 
/**
 * The preset, if the record names one.
 */
rules: Rules | null, };

/**
 * A move of an [`ImportedGame`].
 */
export type ImportNode = { parent: number, comment: string, mark: string | null, 
/**
 * The time spent on the move, in milliseconds.
 */
time: number | null, 
/**
 * An engine's score from the mover's point of view, and the depth of its search.
 */
score: [number, number] | null, 
/**
 * The result of the variation that ends here.
 */
ending: Ending | null, 
/**
 * The move in USI notation, such as `8h2b+`.
 */
move: Usi, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * The move in English notation, such as `Bx2b+`.
 */
en: string, 
/**
 * The move in Japanese notation, such as `２二角成` or `５八金右`.
 */
ja: string, };

/**
 * A game to be written as text.
 */
export type Export = { 
/**
 * A [`Format`]'s name.
 */
format: 'kif' | 'pgn' | 'usi' | 'sfen', start: string, players: [string, string], tags: Array<[string, string]>, 
/**
 * All the nodes, including node 0, the start position.
 */
nodes: Array<ExportNode>, ending?: Ending | null, rules?: Rules | null, };

/**
 * A node of an [`Export`]. Its fields are those of an [`ImportNode`].
 */
export type ExportNode = { move: string, children: Array<number>, comment?: string | null, mark?: string | null, time?: number | null, score?: [number, number] | null, ending?: Ending | null, };

/**
 * A request for a move or for analysis.
 */
export type SearchRequest = { 
/**
 * The skill level for choosing a move. The default is full strength.
 */
skill?: number | null, 
/**
 * The number of best lines that an analysis shows.
 */
lines?: number | null, 
/**
 * The clock for choosing a move: the mover's remaining time, increment and byoyomi, in milliseconds.
 */
clock?: [number, number, number] | null, 
/**
 * If any moves are given, in USI notation, only these are searched at the root.
 */
moves?: Array<string>, 
/**
 * The argument of a `position` command.
 */
position: string, 
/**
 * The preset's name.
 */
rules: Rules, };

/**
 * One message from a search to the page. Chances are Black's expected result, out of 100, at a review's [usual
 * level](Review::USUAL_PLAYER_LEVEL).
 */
export type Update = { lines: Array<Line>, nps: number, } | { searched: number, plies: number | null, } | Proof | { progress: number, chances?: Array<number>, } | { chance: number, moves: Array<JudgedMove>, players: [Player, Player], };

/**
 * A line of play. Its score is text, from Black's point of view.
 */
export type Line = { score: string, chance: number, depth: number, moves: Array<Move>, };

/**
 * A reviewed move, with Black's chance after it. A move with a mark also has the first moves of a better line, and
 * the first moves of its refutation.
 */
export type JudgedMove = { chance: number, mark: string | null, better: Array<Move>, refutation: Array<Move>, 
/**
 * What the move loses or misses, if that is clear: a translation code, followed by the values to insert.
 */
cost: [CostCode, ...string[]] | null, 
/**
 * If the move repeats an oversight, the number of the player's first move that made it, from 1.
 */
repeats: number | null, };

/**
 * The code by which the page translates what a move loses or misses.
 */
export type CostCode = "allowsMate" | "missesWin" | "missesGain" | "missesGainFor" | "loses" | "losesFor" | "letsElephantPromote";

/**
 * How one side played, or one player in all their games.
 */
export type Player = { 
/**
 * The player's name, which is empty if the record gives no name.
 */
name: string, 
/**
 * The number of games, which is 1 except in totals.
 */
games: number, 
/**
 * The accuracy out of 100, to one decimal place. It is absent if the player made no move.
 */
accuracy: number | null, 
/**
 * The player's marks, split by phase.
 */
phases: Phases, moves: number, inaccuracies: number, mistakes: number, blunders: number, };

/**
 * A player's marks in each phase of the game. The number of pieces on the board decides the phase.
 */
export type Phases = { opening: Marks, middlegame: Marks, endgame: Marks, };

/**
 * A count of moves, and of how many of those moves have each mark.
 */
export type Marks = { moves: number, inaccuracies: number, mistakes: number, blunders: number, };

/**
 * The result of a proof. `result` takes the same values as in `taishi mate`, and `nodes` holds the solution in the
 * same form as an imported game.
 */
export type Proof = { result: 'mate' | 'win' | 'mated' | 'loss' | 'nomate' | 'timeout', searched: number, plies: number | null, nodes: Array<ImportNode>, 
/**
 * The other first moves that are known to win within the limit, each with the length of its win in plies.
 */
cooks: Array<[Move, number]>, };

/**
 * The reason why a request failed, or a warning about input that was skipped.
 */
export type Refusal = { 
/**
 * The whole message, in English.
 */
error: string, 
/**
 * The code by which the page looks up the message's translation.
 */
code: string, 
/**
 * The values to insert into the translation.
 */
values: Array<string>, 
/**
 * The number of the file's line that the message is about.
 */
line: number | null, 
/**
 * The number of the move, in a `position` command, that the message is about.
 */
move: number | null, };
