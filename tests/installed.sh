#!/usr/bin/env bash
# Installs the build in BUILD elsewhere, and uses the program and the library from there.
set -euo pipefail
build=$1
compiler=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$build" --prefix "$scratch/first" >/dev/null
# An installation can be moved.
mv "$scratch/first" "$scratch/limen"
cp -r examples/library resources/samples/coins.png "$scratch"
cd "$scratch"

limen/bin/limen run canny coins.png -o out --set edges.low=50 --set edges.high=100 2>&1 | tee run.txt
limen/bin/limen sheet otsu coins.png -o sheet.svg
grep -q 'level 107' sheet.svg

cmake -S library -B example -G Ninja -DCMAKE_PREFIX_PATH="$scratch/limen" -DCMAKE_CXX_COMPILER="$compiler" >/dev/null
cmake --build example
example/edges coins.png | tee example.txt
grep -q "^$(sed -n 's/.*edges.count=//p' run.txt) edge pixels, level 107, 24 objects$" example.txt
