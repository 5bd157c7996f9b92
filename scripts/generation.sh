#!/usr/bin/env bash
# One generation of training: play, train, match against the best network, keep the winner.
#
#   scripts/generation.sh FOLDER
#
# FOLDER keeps the games and best.nnue. If it has no best.nnue, training starts from nothing; copy
# a network there to start from that. After a crash, the same command carries on.
# The settings below can be given in the environment.
set -euo pipefail

folder=${1:?usage: scripts/generation.sh FOLDER}
mkdir -p "$folder"

# Each generation has a numbered folder. This one is the first that has no result yet.
number=1
while [[ -e $folder/$number/result.txt ]]; do number=$((number + 1)); done
here=$folder/$number
mkdir -p "$here"

# The champion is copied, so that a run that is resumed late still faces the same one.
if [[ -e $folder/best.nnue && ! -e $here/games.bin ]]; then cp "$folder/best.nnue" "$here/champion.nnue"; fi
champion=$here/champion.nnue
if [[ ! -e $champion ]]; then
    champion=handwritten
fi

# The line `: "${NAME:=VALUE}"` sets NAME unless the environment has already set it.
: "${YOUTH:=12}" # a network that began from nothing is young for so many generations
if ((number <= YOUTH)) && [[ ! -e $folder/1/champion.nnue ]]; then
    # A young network learns fastest from many cheap games, with a high learning rate.
    : "${GAMES:=20000}" "${NODES:=130}" # self-play games, and nodes a move in them
    : "${WINDOW:=6}"                    # how many of the latest generations' games to train on
    if [[ $champion != handwritten ]]; then
        : "${LEARNING_RATE:=0.001}" "${KEEP:=0}"
    fi
    : "${EPOCHS:=2}" "${WEIGHT_DECAY:=0.05}" "${SMOOTHING:=0.3}" "${HINDSIGHT:=0.7}" "${DAMPING:=0}"
else
    # A grown network gains most from slow passes over very many games that it has not seen.
    : "${GAMES:=400000}" "${NODES:=150}" "${CONTESTED=yes}"
    : "${WINDOW:=1}"
fi
# WIDTH, RESULT_WEIGHT, and any of those above that is left unset, have the defaults of `taishi train`.
: "${MATCH_GAMES:=300}" "${MATCH_NODES:=4000}"
: "${TABLES:=}" # a folder of solved endings for self-play to learn from
: "${THREADS:=$(getconf _NPROCESSORS_ONLN)}"
: "${TEACHER:=}"       # `yes` has a teacher network score the games anew, which is slow without a GPU
: "${TEACHER_FLAGS:=}" # more flags for `teacher.py learn`
root=$(cd "$(dirname "$0")/.." && pwd)
if [[ -z ${TAISHI:-} ]]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    TAISHI=${CARGO_TARGET_DIR:-$root/target}/release/taishi
fi

echo "Generation $number: self-play by $champion"
"$TAISHI" selfplay --out "$here/games.bin" --network "$champion" --seed "$((${SEED:-0} + number))" \
    --games "$GAMES" --nodes "$NODES" --threads "$THREADS" ${TABLES:+--tables "$TABLES"} ${CONTESTED:+--contested}

if [[ -n $TEACHER && ! -e $here/taught.bin ]]; then
    echo "Generation $number: a teacher learns from the games, and scores them"
    lesson=("$here/games.bin" --network "$champion" --taishi "$TAISHI")
    read -ra flags <<<"$TEACHER_FLAGS"
    [[ -e $here/teacher.pt ]] || "$root/scripts/teacher.py" learn "${lesson[@]}" "${flags[@]}" --out "$here/teacher.pt"
    "$root/scripts/teacher.py" score "${lesson[@]}" --teacher "$here/teacher.pt" --out "$here/taught.bin"
fi

# Train on the games of the latest generations. `${NAME:+WORDS}` gives WORDS only if NAME is set.
sources=()
for ((older = number; older > 0 && older > number - WINDOW; older--)); do
    games=$folder/$older/taught.bin
    [[ -e $games ]] || games=$folder/$older/games.bin
    sources+=("$games")
done
if [[ $champion != handwritten ]]; then sources+=(--init "$champion"); fi
"$TAISHI" train "${sources[@]}" --out "$here/challenger.nnue" --checkpoint "$here/checkpoint.bin" \
    --threads "$THREADS" ${WIDTH:+--width "$WIDTH"} ${EPOCHS:+--epochs "$EPOCHS"} \
    ${LEARNING_RATE:+--learning-rate "$LEARNING_RATE"} ${WEIGHT_DECAY:+--weight-decay "$WEIGHT_DECAY"} \
    ${SMOOTHING:+--smoothing "$SMOOTHING"} ${HINDSIGHT:+--hindsight "$HINDSIGHT"} \
    ${RESULT_WEIGHT:+--result-weight "$RESULT_WEIGHT"} ${KEEP:+--keep "$KEEP"} ${DAMPING:+--damping "$DAMPING"}

# Match the challenger against the champion. A limit on nodes makes the result independent of the machine's load.
"$TAISHI" match --engine "name=challenger option.EvalFile=\"$here/challenger.nnue\"" \
    --engine "name=champion option.EvalFile=\"$champion\"" --each "nodes=$MATCH_NODES option.USI_Hash=2" \
    --games "$MATCH_GAMES" --concurrency "$THREADS" --seed "$number" --resign --draw \
    --out "$here/match" >/dev/null
result=$("$TAISHI" report "$here/match")
echo "$result"

# The report gives the challenger's games as "+WINS =DRAWS -LOSSES".
[[ $result =~ \+([0-9]+)\ =[0-9]+\ -([0-9]+) ]]
wins=${BASH_REMATCH[1]}
losses=${BASH_REMATCH[2]}
if ((wins > losses)); then
    # The rename replaces best.nnue whole or not at all.
    cp "$here/challenger.nnue" "$folder/best.partial"
    mv "$folder/best.partial" "$folder/best.nnue"
    echo "The challenger is the new $folder/best.nnue"
else
    echo "The champion stays"
fi
echo "$result" >"$here/result.txt"
