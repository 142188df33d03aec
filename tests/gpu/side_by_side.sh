#!/usr/bin/env bash
# Runs the gpu suite sooner than CTest does, by starting together the tests that can share a GPU.
#   tests/gpu/side_by_side.sh BUILD_FOLDER [GROUP...]   every group, if none is named
# It is meant for 16 CPUs or more. A test that cannot run here fails, and is not skipped.
set -euo pipefail
build=$(realpath "${1:?name the build folder, such as build/system-test}")
shift
cd "$(dirname "$0")/../.."
export FERRY_REQUIRE_GPU=1 FERRY_REQUIRE_TOOLS=1 FERRY_PROGRAM=$build/bin/ferry FERRY_CACHE=$build/tests/cache

# For each group, the number of processes and GoogleTest's filter. The group `alone` has all the rest.
declare -A groups=(
  [answers]='7 answers/live.*'
  [sanitizers]='11 solutions/sanitized.*'
  [explain]='1 *explaining*'
  [commands]='4 commands.*:bad_answers/*:classroom.*:workshop.a_new*'
  [drills]='1 drills.*'
)
groups[alone]="1 -$(IFS=: && echo "${groups[*]#* }")"
python_groups=(at_work explain_cases)

run_group() {
  if [[ ! -v groups[$1] ]]; then
    python3 -B "tests/python/$1_gpu_test.py"
    return
  fi
  local processes=${groups[$1]%% *} filter=${groups[$1]#* }
  seq 0 $((processes - 1)) | xargs -P 0 -I {} \
    env GTEST_TOTAL_SHARDS="$processes" GTEST_SHARD_INDEX={} "$build/bin/gpu_tests" --gtest_filter="$filter"
}

known=("${!groups[@]}" "${python_groups[@]}")
(($# > 0)) || set -- "${known[@]}"
for group; do
  [[ " ${known[*]} " == *" $group "* ]] || { echo "$group is not one of: ${known[*]}" >&2; exit 2; }
done
status=0
for group; do
  start=$SECONDS outcome=passed
  run_group "$group" || outcome=FAILED status=1
  echo "== $group $outcome in $((SECONDS - start)) s"
done
exit "$status"
