# shellcheck shell=bash
# Stands in for a cluster, and lets `kerf check` report the faults that the project has on purpose.

kerf() {
  if [[ $1 == compare ]]; then
    mkdir -p src/{cuda,kokkos,serial}
    for port in src/*; do
      cp sim.cu "$port"
      echo "nvcc -O3 -c $port/sim.cu" > "${port#src/}.log"
    done
  fi
  command kerf "$@" || [[ $? == 1 && ($1 == check || $1 == merge) ]]
}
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
