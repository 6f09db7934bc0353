#!/bin/sh
# Moves a Knight out and back.
g=0
while read c rest; do case $c in
uci) echo 'option name Base type string default 0.75'; echo uciok;;
isready) echo readyok;; ucinewgame) g=$((g+1));; position) last=${rest##* };;
go) case $rest/$last in */g1f3) m=g8f6;; */g8f6) m=f3g1;; */f3g1) m=f6g8;; *) m=g1f3;; esac
echo bestmove $m;; esac; done
