#!/usr/bin/env bash
# Runs the linters on a finished build. nvcc's own warnings cover the CUDA files.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
source scripts/packages.sh

git ls-files -z '*.cpp' '*.hpp' '*.inl' '*.cu' '*.cuh' | xargs -0 clang-format-22 --dry-run --Werror
shellcheck -x run .ci/run scripts/*.sh tests/*.sh examples/*.sbatch

python_with build/lint ruff mypy scipy-stubs "${PEER_PACKAGES[@]}"
build/lint/bin/ruff check --no-cache scripts tests resources
build/lint/bin/ruff format --no-cache --check scripts tests resources
build/lint/bin/mypy --strict --untyped-calls-exclude skimage --cache-dir build/lint/cache scripts tests resources

# Files that are compiled in groups are checked in the same groups.
sed -n 's/^ *"file": "\(.*\.\(cpp\|cxx\)\)".*/\1/p' build/compile_commands.json |
  grep -v '/mocs_compilation\|/qrc_' | sort -ur |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p build --config-file=.clang-tidy --quiet \
    --extra-arg=-Wno-unused-command-line-argument 2>&1 |
  sed '/ warnings\? generated\.$/d'
echo "The linters found nothing."
