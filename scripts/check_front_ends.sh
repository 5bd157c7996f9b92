#!/usr/bin/env bash
# Tries Taishi with the real programs: XBoard, Sjaak II and GNU parallel.
#
#   scripts/check_front_ends.sh target/release/taishi
set -euo pipefail

taishi=$(realpath "${1:?usage: scripts/check_front_ends.sh TAISHI}")
data=$(realpath "$(dirname "$0")/../tests/data")
PATH=$PATH:/usr/games
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

xboard_run() {
    HOME=$work timeout 400 xvfb-run -a xboard -fcp "$taishi" -variant shoshogi -xponder \
        -popupExitMessage false -saveSettingsOnExit false -animateMoving false "$@" >xboard.log 2>&1 ||
        fail "XBoard: $(cat xboard.log)"
}

# Checks that a file has so many games, and that the rules ended each.
ended_by_the_rules() {
    local endings
    endings=$(tr '\n' ' ' <"$1" | grep -oE '\{[^}]*\} (1-0|0-1|1/2-1/2|\*)')
    echo "$endings"
    [[ $(grep -ciE 'mate|bare king|repetition|perpetual|royal captured' <<<"$endings") == "$2" ]] ||
        fail "a game in $1 did not end by the rules"
    if grep -iE 'forfeit|false|illegal' <<<"$endings"; then fail "a game in $1 was forfeited"; fi
}

echo "XBoard: Taishi against Sjaak II, with both colours"
xboard_run -scp sjaakii -mg 2 -tc 5 -inc 0 -depth 9 -ruleMoves 0 -sgf sjaak.pgn \
    -secondInitString 'new\nrandom\n' -firstTimeOdds 30 -secondTimeOdds 15 -timeOddsMode 2
ended_by_the_rules sjaak.pgn 2

echo "XBoard: Taishi against itself, where the prince outlives the king"
echo '4r3k/9/2+E6/9/9/9/9/GG7/SS2K4 b 0 1' >prince.fen
xboard_run -scp "$taishi" -mg 1 -tc 0:10 -inc 0 -lpf prince.fen -ruleMoves 0 -sgf prince.pgn
ended_by_the_rules prince.pgn 1
positions=$("$taishi" convert prince.pgn --to sfen --every-ply)
(($(grep -v K <<<"$positions" | grep -c +E) > 4)) || fail "play did not go on without the king"

echo "XBoard opens what Taishi writes"
"$taishi" match --each nodes=500 --games 2 --rules fairy-stockfish --out own >/dev/null
"$taishi" review own --game 1 --nodes 500 --out reviewed.pgn
"$taishi" convert "$data/xboard-game.pgn" --out converted.pgn
for file in own/games.pgn reviewed.pgn converted.pgn; do
    # XBoard sends the engine each move that it has understood.
    rm -f debug.log
    HOME=$work timeout 8 xvfb-run -a xboard -fcp "$taishi" -variant shoshogi -lgf "$file" -lgi 1 -td 0 \
        -saveSettingsOnExit false -debug -nameOfDebugFile debug.log >/dev/null 2>&1 || true
    understood="position startpos moves $(grep -oP '>first ?: usermove \K\S+' debug.log | tr '\n' ' ')"
    [[ $("$taishi" convert --to usi <<<"$understood") == $("$taishi" convert "$file" --game 1 --to usi) ]] ||
        fail "XBoard read $file differently"
done

echo "taishi match: real games against Sjaak II, in shards under GNU parallel"
parallel --will-cite --quote "$taishi" match --engine 'cmd=taishi nodes=20000' \
    --engine 'cmd=sjaakii proto=xboard depth=3' --rules bare-king --games 8 \
    --shard '{}/2' --out 'part{}' ::: 1 2 >/dev/null
"$taishi" report part1 part2
"$taishi" report part1 part2 --json | jq -e '.total_games == 8 and .wins >= 7 and .faults == {}' >/dev/null ||
    fail "the match against Sjaak II"
