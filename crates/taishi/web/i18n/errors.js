// The engine's errors and notes, for the Japanese page.

import { squareName } from "./phrases.js";
import { language, translated } from "./text.js";

/**
 * The Japanese for each code. `$1` is the first of its values.
 * @type {Record<string, string>}
 */
const JAPANESE = {
  drop: "持ち駒を打つ手がありますが、小将棋に持ち駒はありません。本将棋の棋譜ではありませんか？",
  "pieces-in-hand": "持ち駒がありますが、小将棋に持ち駒はありません。本将棋の局面ではありませんか？",
  "standard-shogi": "これは本将棋の棋譜です。小将棋の棋譜には醉象のある局面図が必要です。",
  "other-game": "これは小将棋ではなく「$1」の棋譜です。",
  "no-game": "棋譜が見つかりません。KIF・KI2・PGN・SFEN・USIを読み込めます。",
  "bad-encoding": "文字コードを読み取れません。UTF-8で保存してください。",
  compressed: "これは圧縮ファイル（$1）です。先に展開してください。",
  "too-large": "大きすぎます。上限は$1 MiBです。",
  "too-long-to-review": "このページで解析できるのは$1手までです。「taishi review」を使ってください。",
  "too-many-moves": "手数が多すぎます。上限は$1手です。",
  "too-many-games": "一度に読み込めるのは$1局、合わせて$2手までです。ファイルを分けてください。",
  "too-deep": "変化の入れ子が深すぎます。上限は$1段です。",
  "no-royal": "盤上に玉も太子もありません。",
  "too-many-pieces": "$1が多すぎます。成った駒を含めて$2枚までです。",
  "stuck-piece": "$1に行き所のない駒があります。",
  "shared-square": "$1に駒が二枚あります。",
  "exposes-royal": "$1は指せません。最後の玉が取られます。",
  "must-promote": "$1は指せません。成らないと行き所がなくなります。",
  "cannot-promote": "$1は指せません。成ることはできません。",
  "wrong-side": "$1は指せません。相手の手番です。",
  "game-over": "$1は指せません。対局は終わっています。",
  "cannot-move": "$1は指せません。そこへ動ける駒がありません。",
  ambiguous: "$1はどの駒を動かすのか決まりません。移動元を書いてください。",
  "no-move-before": "$1の「同」が指す前の手がありません。",
  "wrong-piece": "$1の駒が盤上の駒と違います。",
  "null-move": "パス（$1）はできません。",
  "not-a-move": "「$1」は指し手として読めません。",
  "wrong-number": "手数が$1ですが、次は$2手目です。",
  "wrong-mark": "この指し手の先後の印が手番と合いません。",
  "move-after-end": "「$1」の後に指し手は続きません。",
  "rank-count": "盤が9段ではなく$1段です。",
  "rank-width": "盤の一段が9マスではなく$1マスです。",
  "not-a-piece": "「$1」は駒ではありません。",
  "bad-side": "手番を b か w で書いてください。",
  "bad-move-number": "手数を読み取れません。",
  "bad-position": "局面の書き方が正しくありません。",
  "unknown-handicap": "手合割「$1」は分かりません。局面図を付けてください。",
  "unclosed-comment": "コメントが閉じられていません。",
  "unbalanced-variation": "変化の括弧が対応していません。",
  "variation-off-line": "変化の分かれる手が本譜にありません。",
  "bad-tag": "タグの書き方が正しくありません。",
  "two-results": "結果が二つあるため、後のものを使いました。",
  "unknown-ending": "「$1」は終局の言葉として分からないため、結果はなしとしました。",
  title: "「$1」は表題とみなしました。",
  "stray-comment": "どの棋譜にも属さないコメントを読み飛ばしました。",
  "passed-over": "「$1」は読み飛ばしました。",
  "and-so-on": "以下同様です。",
};

/**
 * An error or a note in the page's language.
 * @param {any} fault
 * @returns {string}
 */
export function explainError(fault) {
  const english = fault?.error ?? fault?.message ?? String(fault);
  if (language() !== "ja") return english;
  if (!Object.hasOwn(JAPANESE, fault?.code)) return `エラーが起きました（${english}）。`;
  const { code, line, move } = fault;
  const name = { "too-many-pieces": translated, "stuck-piece": squareName, "shared-square": squareName }[
    String(code)
  ];
  const values = name ? fault.values.with(0, name(fault.values[0])) : fault.values;
  const cause = JAPANESE[code].replace(/\$(\d)/g, (_, number) => values[number - 1]);
  const place = [line && `${line}行目`, move && `${move}手目`].filter(Boolean).join("、");
  return place ? `${place}：${cause}` : cause;
}
