#!/usr/bin/env bash
#SBATCH --job-name=limen
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=1G
#SBATCH --requeue
#
# Runs one shard in each task of a Slurm array. The first argument is the number of shards, and the
# others go to `limen run`:
#
#   job=$(sbatch --parsable --array=1-100 screen.sbatch 100 count plates/ --recursive -o out)
#   sbatch --dependency=afterany:$job --wrap 'limen merge out'
#
# To make up for shards that failed, submit the same with only their numbers in --array.
set -euo pipefail

exec limen run "${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$1" --resume
