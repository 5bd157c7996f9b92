#!/usr/bin/env bash
# Runs the teacher on the CPU at a tiny size. The `python3` on the path needs PyTorch, and TAISHI names the engine.
set -euo pipefail
scripts=$(cd "$(dirname "$0")/../scripts" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PYTHONDONTWRITEBYTECODE=1 OMP_NUM_THREADS=1

fail() { echo "teacher: $*" >&2 && exit 1; }
teacher() { "$scripts/teacher.py" "$@" --taishi "$TAISHI"; }
tiny=(--blocks 2 --channels 8 --batch 128)

# The network plays the games, so the hand-written evaluation has much to learn from them.
"$TAISHI" selfplay --out games.bin --games 400 --nodes 60 --contested
teacher learn games.bin --network handwritten "${tiny[@]}" --epochs 2 --out teacher.pt | tee learning.log
share=$(sed -n 's/^100%: the held-out loss is \([0-9.]*\) .*/\1/p' learning.log)
awk -v share="$share" 'BEGIN { exit !(share > 0 && share < 0.9) }' || fail "the teacher has learned too little"

teacher score games.bin --network handwritten --teacher teacher.pt --out taught.bin
cmp <("$TAISHI" convert games.bin --to usi) <("$TAISHI" convert taught.bin --to usi) || fail "the moves have changed"
! cmp -s <("$TAISHI" convert games.bin --to pgn) <("$TAISHI" convert taught.bin --to pgn) || fail "no score has changed"
! teacher score games.bin --teacher teacher.pt --out other.bin 2>refusal.log || fail "another network was accepted"
grep -q 'another --network' refusal.log || fail "$(cat refusal.log)"

TEACHER=yes TEACHER_FLAGS="${tiny[*]} --epochs 0.2" GAMES=40 NODES=40 WIDTH=32 MATCH_GAMES=2 MATCH_NODES=40 \
    "$scripts/generation.sh" training
[[ -s training/1/taught.bin && -s training/1/result.txt ]] || fail "the generation has left no result"
