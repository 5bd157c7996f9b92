#!/bin/sh
# An XBoard engine that claims a win whenever it should move.
while read -r command argument; do
    case $command in
    protover) echo 'feature setboard=1 ping=1 done=1' ;;
    ping) echo "pong $argument" ;;
    go) echo '1-0 {because I say so}' ;;
    quit) exit ;;
    esac
done
