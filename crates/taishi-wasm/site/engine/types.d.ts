// This file is made from the Rust types, and a test in taishi-board checks it.

export type Side = "black" | "white";
export type Rules = "standard" | "bare-king" | "fairy-stockfish";
/** SFEN symbols by square, as in `{"5i": "K", "5b": "e"}`. */
export type Pieces = Record<string, string>;

/**
 * A game and its preset.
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
 * A move with its names.
 */
export type Move = { 
/**
 * As in USI.
 */
move: string, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * In English, such as `Bx2b+`.
 */
en: string, 
/**
 * In Japanese, such as `２二角成`.
 */
ja: string, };

/**
 * How a game ended.
 */
export type Ending = { 
/**
 * `black`, `white`, or none for a draw.
 */
winner: Side | null, 
/**
 * In the rules' words, or in a record's own.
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
 * As in a [`Composition`].
 */
pieces: Pieces, 
/**
 * There are none once the game is over.
 */
legal: Array<Move>, 
/**
 * The square of a royal that is in check.
 */
check: string | null, 
/**
 * The result, if the game is over.
 */
ending: Ending | null, };

/**
 * How a kind of piece moves from the middle of the board, as offsets to the right and down.
 */
export type Kind = { symbol: string, steps: Array<[number, number]>, slides: Array<[number, number]>, promoted: string | null, };

/**
 * What never changes.
 */
export type Setup = { 
/**
 * The SFEN of the even game and of each handicap, by name, from the smallest.
 */
starts: Record<string, string>, 
/**
 * The even game's pieces, as in a [`Composition`].
 */
pieces: Pieces, 
/**
 * Every kind of piece.
 */
kinds: Array<Kind>, 
/**
 * Every chance that the board gives is that of two players at this level.
 */
level: number, };

/**
 * The editor's board.
 */
export type Composition = { 
/**
 * Each piece as in an SFEN, by its square as in USI.
 */
pieces: Pieces, 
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
 * To the end, this move included. There is none for a draw, or where perpetual check decides.
 */
plies: number | null, 
/**
 * As in USI.
 */
move: string, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * In English, such as `Bx2b+`.
 */
en: string, 
/**
 * In Japanese, such as `２二角成`.
 */
ja: string, };

/**
 * A move of the book. One that has not been searched has no score or chance.
 */
export type ExploredMove = { 
/**
 * For Black, as text.
 */
score: string | null, 
/**
 * Black's expected result, out of 100.
 */
chance: number | null, 
/**
 * The games that played it.
 */
count: number, 
/**
 * Whether the engine may choose it.
 */
playable: boolean, 
/**
 * As in USI.
 */
move: string, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * In English, such as `Bx2b+`.
 */
en: string, 
/**
 * In Japanese, such as `２二角成`.
 */
ja: string, };

/**
 * The games of a file.
 */
export type Import = { 
/**
 * The others.
 */
more: Array<ImportedGame>, 
/**
 * Whether there are any.
 */
hasMore: boolean, 
/**
 * What was passed over in reading them.
 */
notes: Array<string>, 
/**
 * The same notes, with their codes.
 */
remarks: Array<Refusal>, 
/**
 * Why each game that is left out cannot be read.
 */
faults: Array<Refusal>, 
/**
 * An SFEN.
 */
start: string, players: [string, string], tags: Array<[string, string]>, comment: string, 
/**
 * From node 1 on.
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
 * An SFEN.
 */
start: string, players: [string, string], tags: Array<[string, string]>, comment: string, 
/**
 * From node 1 on.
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
 * In milliseconds.
 */
time: number | null, 
/**
 * For the mover, and its depth.
 */
score: [number, number] | null, 
/**
 * The result of the variation that ends here.
 */
ending: Ending | null, 
/**
 * As in USI.
 */
move: string, 
/**
 * `black` or `white`.
 */
side: Side, 
/**
 * In English, such as `Bx2b+`.
 */
en: string, 
/**
 * In Japanese, such as `２二角成`.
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
 * From node 0 on.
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
 * For a move: the level, if not full strength.
 */
skill?: number | null, 
/**
 * For analysis: how many lines.
 */
lines?: number | null, 
/**
 * For a move: the mover's remaining time, increment and byoyomi, in milliseconds.
 */
clock?: [number, number, number] | null, 
/**
 * The only first moves to choose from, as in USI.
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
 * What a search has to show. Chances are Black's expected result, out of 100, at a review's
 * [usual level](Review::USUAL_LEVEL).
 */
export type Update = { lines: Array<Line>, nps: number, } | { searched: number, plies: number | null, } | Proof | { progress: number, } | { chance: number, moves: Array<JudgedMove>, players: [Player, Player], };

/**
 * A line, with its score for Black as text.
 */
export type Line = { score: string, chance: number, depth: number, moves: Array<Move>, };

/**
 * A reviewed move: the chance after it, and if it has a mark, the starts of a better line and of its refutation.
 */
export type JudgedMove = { chance: number, mark: string | null, better: Array<Move>, refutation: Array<Move>, 
/**
 * What it costs, where that is plain: a code, and then what the words name.
 */
cost: Array<string> | null, };

/**
 * How one side played, or one player in all their games.
 */
export type Player = { 
/**
 * It is empty if the record gives none.
 */
name: string, 
/**
 * It is one, except in totals.
 */
games: number, 
/**
 * Out of 100, to a tenth, or none if they made no move.
 */
accuracy: number | null, 
/**
 * The same marks, by phase.
 */
phases: Phases, moves: number, inaccuracies: number, mistakes: number, blunders: number, };

/**
 * A player's marks in each phase of the game. The phases are told by the number of pieces on the board.
 */
export type Phases = { opening: Marks, middlegame: Marks, endgame: Marks, };

/**
 * Some moves, and how many of them have each mark.
 */
export type Marks = { moves: number, inaccuracies: number, mistakes: number, blunders: number, };

/**
 * What has been proved, in the words of `taishi mate`. The solution's nodes are as those of an import.
 */
export type Proof = { result: 'mate' | 'win' | 'mated' | 'loss' | 'nomate' | 'timeout', searched: number, plies: number | null, nodes: Array<ImportNode>, 
/**
 * The other first moves that are known to win in time, each with its plies.
 */
cooks: Array<[Move, number]>, };

/**
 * Why a request failed, or what it passed over.
 */
export type Refusal = { 
/**
 * All of it, in English.
 */
error: string, 
/**
 * Its kind, by which the page translates it.
 */
code: string, 
/**
 * What the translation names.
 */
values: Array<string>, 
/**
 * The line of the file that it is about.
 */
line: number | null, 
/**
 * The move of a `position` command that it is about.
 */
move: number | null, };
