// The engine's errors and notes, which are in English, for the Japanese page.

import { language, text } from "./strings.js";

/**
 * The first pattern that a message has gives its Japanese. `$1` is what the pattern caught.
 * @type {[RegExp, string][]}
 */
const JAPANESE = [
  [/is a drop/, "持ち駒を打つ手がありますが、小将棋に持ち駒はありません。本将棋の棋譜ではありませんか？"],
  [/pieces in hand/, "持ち駒がありますが、小将棋に持ち駒はありません。本将棋の局面ではありませんか？"],
  [/standard shogi record/, "これは本将棋の棋譜です。小将棋の棋譜には醉象のある局面図が必要です。"],
  [/game of '(.*)', not/, "これは小将棋ではなく「$1」の棋譜です。"],
  [/found no game|no game in it/, "棋譜が見つかりません。KIF・KI2・PGN・SFEN・USIを読み込めます。"],
  [/not valid text/, "文字コードを読み取れません。UTF-8で保存してください。"],
  [/limit of (\d+) MiB|longer than (\d+) MiB/, "大きすぎます。上限は$1$2 MiBです。"],
  [
    /reviews games of up to (\d+)/,
    "このページで解析できるのは$1手までです。「taishi review」を使ってください。",
  ],
  [/may have (\d+) moves/, "手数が多すぎます。上限は$1手です。"],
  [/nested more than (\d+)/, "変化の入れ子が深すぎます。上限は$1段です。"],
  [/no royal \(king/, "盤上に玉も太子もありません。"],
  [/more (\w+)s, promoted or not, than the (\d+)/, "$1が多すぎます。成った駒を含めて$2枚までです。"],
  [/on (\w+) could never move/, "$1に行き所のない駒があります。"],
  [/two pieces stand on (\w+)/, "$1に駒が二枚あります。"],
  [/(\S+) is illegal: .*royal attacked/, "$1は指せません。最後の玉が取られます。"],
  [/(\S+) is illegal: .*must promote/, "$1は指せません。成らないと行き所がなくなります。"],
  [/(\S+) is illegal: .*promote/, "$1は指せません。成ることはできません。"],
  [/(\S+) is illegal: .*not to move/, "$1は指せません。相手の手番です。"],
  [/(\S+) is illegal: the game is over/, "$1は指せません。対局は終わっています。"],
  [/(\S+) is illegal/, "$1は指せません。そこへ動ける駒がありません。"],
  [/(\S+) is ambiguous/, "$1はどの駒を動かすのか決まりません。移動元を書いてください。"],
  [/(\S+) has no move before it/, "$1の「同」が指す前の手がありません。"],
  [/(\S+) names the/, "$1の駒が盤上の駒と違います。"],
  [/(\S+) is a null move/, "パス（$1）はできません。"],
  [/'(.*?)' is not a move/, "「$1」は指し手として読めません。"],
  [/numbered (\d+), but (\d+)/, "手数が$1ですが、次は$2手目です。"],
  [/marked as .* is to move/, "この指し手の先後の印が手番と合いません。"],
  [/cannot follow '(.*)'/, "「$1」の後に指し手は続きません。"],
  [/has (\d+) (?:ranks|rows), not 9/, "盤が9段ではなく$1段です。"],
  [/has (\d+) squares, not 9/, "盤の一段が9マスではなく$1マスです。"],
  [/'(.*?)'.* is not a piece|unknown piece at '(.*)'/, "「$1$2」は駒ではありません。"],
  [/side to move/, "手番を b か w で書いてください。"],
  [/move number|needs a number|expected a number/, "手数を読み取れません。"],
  [
    /expected 'startpos'|expected 'moves'|after the position|position is empty/,
    "局面の書き方が正しくありません。",
  ],
  [/handicap '(.*)' is unknown/, "手合割「$1」は分かりません。局面図を付けてください。"],
  [/comment that opens here/, "コメントが閉じられていません。"],
  [/variation that opens here|closes no variation/, "変化の括弧が対応していません。"],
  [/variation (?:starts before|replaces)/, "変化の分かれる手が本譜にありません。"],
  [/a tag must/, "タグの書き方が正しくありません。"],
  [/format version (\d+)/, "この形式（バージョン$1）は読めません。"],
  [/not a rule preset/, "そのルールはありません。"],
  [/overrules/, "結果が二つあるため、後のものを使いました。"],
  [/'(.*)' is no ending/, "「$1」は終局の言葉として分からないため、結果はなしとしました。"],
  [/taken for a title: (.*)/, "「$1」は表題とみなしました。"],
  [/passed over: a comment/, "どの棋譜にも属さないコメントを読み飛ばしました。"],
  [/passed over: (.*)/, "「$1」は読み飛ばしました。"],
  [/and so on/, "以下同様です。"],
];

/** @type {Record<string, string>} */
const SYMBOLS = {
  pawn: "P",
  lance: "L",
  knight: "N",
  silver: "S",
  gold: "G",
  bishop: "B",
  rook: "R",
  elephant: "E",
  king: "K",
};

/**
 * An error or a note in the page's language.
 * @param {unknown} error
 */
export function explainError(error) {
  const message = error instanceof Error ? error.message : String(error);
  if (language() !== "ja") return message;
  const [, line, move] = /^(?:line (\d+))?(?:.*?\bmove (\d+):)?/.exec(message) ?? [];
  const place = [line && `${line}行目`, move && `${move}手目`].filter(Boolean).join("、");
  const [pattern, japanese] = JAPANESE.find(([pattern]) => pattern.test(message)) ?? [
    /(.*)/s,
    "エラーが起きました（$1）。",
  ];
  const caught = pattern.exec(message) ?? [];
  const cause = japanese.replace(/\$(\d)/g, (_, index) => {
    const word = caught[index] ?? "";
    return Object.hasOwn(SYMBOLS, word) ? text(SYMBOLS[word]) : word;
  });
  return place ? `${place}：${cause}` : cause;
}
