# shellcheck shell=bash
# Stands in for a cluster, and lets `kerf check` report the faults that the project has on purpose.

kerf() (
  # A project of its own, with the same program in each port.
  if [[ $1 == compare ]]; then
    mkdir -p ports/build ports/src/{cuda,kokkos,serial} && cd ports || exit
    for port in src/*; do
      cp ../sim.cu "$port"
      echo "nvcc -O3 -c $port/sim.cu" > "${port#src/}.log"
    done
    cat ./*.log | jq -R '{directory: env.PWD, command: ., file: split(" ")[-1]}' |
      jq -s . > build/compile_commands.json
  fi
  command kerf "$@" || [[ $? == 1 && ($1 == check || $1 == merge) ]]
)
export -f kerf

srun() {
  "${@:2}"
}

sbatch() {
  local tasks=1 option
  for option; do
    [[ $option != --array=1-* ]] || tasks=${option#*1-}
  done
  for task in $(seq "$tasks"); do
    SLURM_ARRAY_TASK_ID=$task bash -c "${!#}" >&2 || return
  done
  echo 1
}
