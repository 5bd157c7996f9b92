// The page's words, in English and Japanese.

/** @type {Record<string, [string, string]>} */
const STRINGS = {
  game: ["Shō shōgi", "小将棋"],
  play: ["Play", "対局"],
  study: ["Study", "検討"],
  learn: ["Learn", "ルール"],
  otherLanguage: ["日本語", "English"],
  letters: ["Letters", "英字の駒"],
  kanji: ["Kanji", "漢字の駒"],
  black: ["Black (sente)", "先手"],
  white: ["White (gote)", "後手"],
  random: ["Either", "振り駒"],
  you: ["You", "あなた"],
  engine: ["Taishi, level {0}", "Taishi レベル{0}"],
  yourMove: ["Your move", "あなたの番です"],
  thinking: ["Thinking…", "考え中…"],
  check: ["Check!", "王手！"],
  toMove: ["To move", "手番"],
  board: ["Board", "盤"],
  empty: ["empty", "空き"],
  canMove: ["can move here", "移動できます"],
  promote: ["Promote", "成"],
  decline: ["Stay", "不成"],
  first: ["First move", "最初へ"],
  previous: ["Previous move", "一手戻る"],
  next: ["Next move", "一手進む"],
  last: ["Last move", "最後へ"],
  flip: ["Flip the board", "盤を反転"],
  noMoves: ["Click or drag a piece to move it.", "駒をクリックまたはドラッグして動かします。"],
  takeBack: ["Take back", "待った"],
  hint: ["Hint", "ヒント"],
  resign: ["Resign", "投了"],
  confirmResign: ["Really resign?", "投了しますか？"],
  newGame: ["New game", "新規対局"],
  youPlay: ["You play", "あなたの手番"],
  level: ["Level", "レベル"],
  clock: ["Clock", "持ち時間"],
  start: ["Start", "手合割"],
  rules: ["Rules", "ルール"],
  standard: ["Standard", "標準"],
  bareKing: ["Bare king loses", "裸玉は負け"],
  begin: ["Start", "対局開始"],
  noClock: ["None", "なし"],
  sudden: ["{0} min", "{0}分切れ負け"],
  increment: ["{0} min + {1} s a move", "{0}分＋一手{1}秒加算"],
  byoyomi: ["{0} min, {1} s byoyomi", "{0}分＋秒読み{1}秒"],
  even: ["Even game", "平手"],
  current: ["The position on the board", "現在の局面"],
  lance: ["White gives a lance", "香落ち"],
  bishop: ["White gives a bishop", "角落ち"],
  rook: ["White gives a rook", "飛車落ち"],
  two: ["White gives two pieces", "二枚落ち"],
  four: ["White gives four pieces", "四枚落ち"],
  six: ["White gives six pieces", "六枚落ち"],
  eight: ["White gives eight pieces", "八枚落ち"],
  wins: ["{0} wins", "{0}の勝ち"],
  draw: ["Draw", "引き分け"],
  checkmate: ["checkmate", "詰み"],
  stalemate: ["no legal move", "指す手なし"],
  "royal captured": ["the last royal was taken", "最後の玉を捕獲"],
  "bare king": ["bare king", "裸玉"],
  repetition: ["repetition", "千日手"],
  "perpetual check": ["perpetual check", "連続王手の千日手"],
  "move limit": ["move limit", "最大手数"],
  resignation: ["resignation", "投了"],
  "time forfeit": ["out of time", "時間切れ"],
  analysis: ["Analysis", "解析"],
  lines: ["Lines", "候補手の数"],
  depth: ["depth {0} · {1} M nodes/s", "深さ{0} · {1}M局面/秒"],
  chance: ["Black's winning chance: {0}%", "先手の勝率 {0}%"],
  review: ["Review game", "棋譜解析"],
  reviewing: ["Reviewing… {0}%", "解析中… {0}%"],
  graph: ["Score graph", "形勢グラフ"],
  accuracy: ["{0}% accuracy", "精度 {0}%"],
  inaccuracies: ["Inaccuracies", "緩手"],
  mistakes: ["Mistakes", "疑問手"],
  blunders: ["Blunders", "悪手"],
  import: ["Import", "読み込み"],
  export: ["Export", "書き出し"],
  edit: ["Edit position", "局面編集"],
  deleteMove: ["Delete move", "指し手を削除"],
  importHelp: [
    "Paste an SFEN, a KIF or a PGN, or choose a file. You can also paste or drop one anywhere on the page.",
    "SFEN・KIF・PGNを貼り付けるか、ファイルを選んでください。ページに直接貼り付けたりドロップしたりもできます。",
  ],
  firstOnly: [
    "That file has several games. This is the first.",
    "複数の棋譜があるため、最初の一局を開きました。",
  ],
  file: ["File", "ファイル"],
  format: ["Format", "形式"],
  copy: ["Copy", "コピー"],
  download: ["Download", "保存"],
  close: ["Close", "閉じる"],
  cancel: ["Cancel", "キャンセル"],
  done: ["Done", "完了"],
  editHelp: ["Choose a piece, then click squares to place it.", "駒を選び、マスをクリックして置きます。"],
  movePieces: ["Move", "動かす"],
  erase: ["Erase", "消す"],
  clear: ["Clear", "全て消す"],
  startPosition: ["Start position", "初期配置"],
  offline: [
    "Taishi is not answering. Your game is safe: run “taishi serve” again, and it will go on.",
    "Taishiが応答しません。対局は保存されています。「taishi serve」をもう一度実行すると続きます。",
  ],
  promotesTo: ["Promotes to: {0}", "成ると{0}"],
  learnGame: [
    "The 16th-century ancestor of shogi. Captured pieces leave the game: there are no drops. A piece may promote on a move that starts or ends in the far three ranks.",
    "本将棋のもとになった十六世紀の将棋です。取った駒は使えません。敵陣三段に入るとき、その中で動くとき、そこから出るときに成ることができます。",
  ],
  learnPrinceTitle: ["The elephant and the prince", "醉象と太子"],
  learnPrince: [
    "The drunk elephant steps any way but straight back. It promotes to the crown prince, a second king. With both you are never in check, and if one is taken you play on with the other.",
    "醉象は真後ろ以外に一マス動けます。成ると太子になり、二枚目の玉として働きます。両方ある間は王手がかからず、片方を取られても残る一枚で対局が続きます。",
  ],
  learnEndTitle: ["How a game ends", "勝敗"],
  learnEnd: [
    "You win when the other side's last royal cannot escape, or it has no move. The fourth occurrence of a position is a draw, but a side that checked throughout loses.",
    "相手の最後の玉（または太子）を詰ませるか、指す手をなくせば勝ちです。同一局面が四回現れると引き分けですが、王手を続けた側は負けになります。",
  ],
  learnKeysTitle: ["Keyboard", "キーボード"],
  learnKeys: [
    "Tab to the board, move with the arrow keys, and choose with Enter. Outside the board, ← and → step through the game, ↑ and ↓ switch variations, and F flips.",
    "Tabで盤に移り、矢印キーで動かしてEnterで選びます。盤の外では←→で指し手を進め戻し、↑↓で変化を切り替え、Fで盤を反転します。",
  ],
  P: ["Pawn", "歩兵"],
  L: ["Lance", "香車"],
  N: ["Knight", "桂馬"],
  S: ["Silver", "銀将"],
  G: ["Gold", "金将"],
  B: ["Bishop", "角行"],
  R: ["Rook", "飛車"],
  E: ["Drunk elephant", "醉象"],
  K: ["King", "玉将"],
  "+P": ["Promoted pawn", "と金"],
  "+L": ["Promoted lance", "成香"],
  "+N": ["Promoted knight", "成桂"],
  "+S": ["Promoted silver", "成銀"],
  "+B": ["Horse", "龍馬"],
  "+R": ["Dragon", "龍王"],
  "+E": ["Crown prince", "太子"],
};

export const language = () => (document.documentElement.lang === "ja" ? "ja" : "en");

/**
 * The words for a key, or the key itself if it has none, as with a record's own reason for a result.
 * @type {(key: string, ...values: (string | number)[]) => string}
 */
export function text(key, ...values) {
  if (!Object.hasOwn(STRINGS, key)) return key;
  return STRINGS[key][language() === "ja" ? 1 : 0].replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}

/** @param {string} chosen */
export function translatePage(chosen) {
  document.documentElement.lang = chosen;
  for (const element of document.querySelectorAll("[data-text]")) {
    const words = text(element.getAttribute("data-text") ?? "");
    if (element.textContent !== words) element.textContent = words;
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    for (const name of ["aria-label", "title"])
      element.setAttribute(name, text(element.getAttribute("data-label") ?? ""));
  }
  document.getElementById("board")?.removeAttribute("title");
}
