//! Checks that the TypeScript declarations in `types.d.ts` match the Rust types of the requests and answers.

use taishi_core::Kind;
use taishi_engine::review::{Marks, Phases, Player};
use ts_rs::{Config, TS};

use super::endings::SolvedMove;
use super::explorer::ExploredMove;
use super::moves::NamedMove;
use super::positions::{Composition, GameRequest, KindView, PositionView, Setup, Verdict};
use super::records::{Export, ExportNode, Import, ImportNode, ImportedGame};
use super::refusal::Refusal;
use super::searches::SearchRequest;
use super::updates::{CostCode, JudgedView, LineView, ProofView, Update};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../taishi-wasm/site/engine/types.d.ts");

const PREAMBLE: &str = r#"// This file is made from the Rust types, and a test in taishi-board checks it.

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
"#;

fn declare_kind_symbol() -> String {
    let symbols = Kind::ALL.map(|kind| format!("\"{kind}\"")).join(" | ");
    format!("/** The SFEN symbol of a kind of piece. */\nexport type KindSymbol = {symbols};\n")
}

fn declare<T: TS>() -> String {
    let declaration = T::decl(&Config::new().with_large_int("number"));
    format!("\n{}export {declaration}\n", T::docs().unwrap_or_default())
}

#[test]
fn the_declarations_are_those_of_the_rust_types() {
    let types = [
        declare_kind_symbol,
        declare::<GameRequest>,
        declare::<NamedMove>,
        declare::<Verdict>,
        declare::<PositionView>,
        declare::<KindView>,
        declare::<Setup>,
        declare::<Composition>,
        declare::<SolvedMove>,
        declare::<ExploredMove>,
        declare::<Import>,
        declare::<ImportedGame>,
        declare::<ImportNode>,
        declare::<Export>,
        declare::<ExportNode>,
        declare::<SearchRequest>,
        declare::<Update>,
        declare::<LineView>,
        declare::<JudgedView>,
        declare::<CostCode>,
        declare::<Player>,
        declare::<Phases>,
        declare::<Marks>,
        declare::<ProofView>,
        declare::<Refusal>,
    ];
    let text = PREAMBLE.to_owned() + &types.map(|declare| declare()).concat();
    if std::fs::read_to_string(FILE).ok().as_ref() != Some(&text) {
        let fresh = std::env::temp_dir().join("taishi-types.d.ts");
        std::fs::write(&fresh, text).unwrap();
        panic!("the declarations are out of date. Copy {} to {FILE}", fresh.display());
    }
}
