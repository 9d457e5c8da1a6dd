# shellcheck shell=bash
# How tools/dev installs things. Each function does nothing if they are there.

# Outside the checkout, since an installed kerf may go on using what is here.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kerf

# holds FOLDER WORD...
# Whether a finished installation of these left the folder.
holds() {
  [[ -f $1/installed && $(<"$1/installed") == "${*:2}" ]]
}

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

# install_packages PACKAGE...
install_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "dev: installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# install_wheels FOLDER REQUIREMENT...
install_wheels() {
  holds "$@" && return
  echo "dev: installing ${*:2}"
  "${python:-python3}" -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
  echo "${*:2}" >"$1/installed"
}

# [conda_channel=URL] install_conda FOLDER PACKAGE...
install_conda() {
  local manager channels=(${conda_channel:+--channel "$conda_channel"} --channel conda-forge)
  holds "$@" && return
  echo "dev: installing ${*:2}"
  rm -rf "$1"
  if manager=$(type -P micromamba || type -P mamba || type -P conda); then
    "$manager" create --quiet --yes --prefix "$1" --override-channels "${channels[@]}" "${@:2}"
  elif "${python:-python3}" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
    install_wheels "$cache/rattler" 'py-rattler>=0.25,<0.31'
    "$cache/rattler/bin/python" "${BASH_SOURCE[0]%/*}/conda_create.py" "${channels[@]}" "$@"
  else
    echo "dev: to get its toolchain, this needs micromamba, mamba or conda, or Python 3.9 with venv" >&2
    exit 2
  fi
  echo "${*:2}" >"$1/installed"
}

# install_kokkos PREFIX
# Builds the release that Debian has, for the g++ of a conda prefix with Python
# and CMake. Kokkos's makers ship its source with their Python bindings.
install_kokkos() (
  [[ -f $1/lib/libkokkoscore.so ]] && exit
  echo "dev: building Kokkos"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  PATH=$1/bin:$PATH
  unset CC CXX CFLAGS CXXFLAGS CMAKE_BUILD_TYPE
  pip download --quiet --disable-pip-version-check --no-deps --no-binary pykokkos-base \
    --dest "$work" pykokkos-base==0.0.7
  python -m tarfile --extract "$work"/*.tar.gz "$work" --filter data
  # It counts on <cstdint>, which GCC 13 and later no longer bring in unasked.
  CXXFLAGS="-include cstdint" cmake -S "$work"/*/external/kokkos -B "$work/build" -G Ninja -Wno-dev --log-level=ERROR \
    -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_INSTALL_PREFIX="$1" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_INCLUDEDIR=include/kokkos
  cmake --build "$work/build" --target install -- --quiet
)
