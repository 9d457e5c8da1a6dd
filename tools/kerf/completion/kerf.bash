# shellcheck shell=bash

_kerf() {
  mapfile -t COMPREPLY < <("$1" --complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *[=:] ]]; then
    compopt -o nospace 2>/dev/null
  fi
  # Bash takes what follows '=' for a word of its own.
  if [[ ${COMP_LINE:0:COMP_POINT} =~ =[^\ ]*$ ]]; then
    COMPREPLY=("${COMPREPLY[@]#*=}")
  fi
}
complete -o default -F _kerf kerf
