# shellcheck shell=bash disable=SC2154
# How tools/dev makes the wheel and the conda package, and tries each way to install.

packaging_wheels=(scikit-build-core==0.11.6 auditwheel==6.4.2)

build_wheel() (
  toolchain=$cache/wheel-toolchain
  install_conda "$toolchain" "${conda_llvm[@]}" patchelf=0.17
  PATH=$toolchain/bin:$PATH
  python=python3 install_wheels "$cache/packaging" "${packaging_wheels[@]}"
  PATH=$cache/packaging/bin:$PATH
  # Clang's own configuration there would write the toolchain's path into the programs.
  flags="--no-default-config --sysroot=$toolchain/x86_64-conda-linux-gnu/sysroot"
  rm -rf "$build/wheel" "$build/untagged"
  CC=clang CXX=clang++ CFLAGS=$flags CXXFLAGS="$flags ${CXXFLAGS:-}" CMAKE_PREFIX_PATH=$toolchain \
    pip wheel --disable-pip-version-check --no-build-isolation --no-deps --wheel-dir "$build/untagged" \
    -C build-dir="$build/standalone" -C cmake.build-type="${CMAKE_BUILD_TYPE:-Release}" \
    -C cmake.define.KERF_BUNDLE_FROM="$toolchain" "$root"
  auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$build/wheel" "$build"/untagged/*.whl
)

build_conda_package() {
  install_conda "$cache/rattler-build" rattler-build=0.63
  rm -rf "$build/conda"
  "$cache/rattler-build/bin/rattler-build" build --experimental --channel conda-forge \
    --recipe "$root/tools/package/conda" --output-dir "$build/conda"
}

# try_install wheel|conda|deb|git
try_install() (
  install_gcc 14
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trial=("$cache/gcc-14/bin/python" -B "$root/test/install/trial.py" --work "$work" --host "$cache/gcc-14" "$1")
  case $1 in
  wheel)
    build_wheel
    install_conda "$cache/clean-root" sysroot_linux-64=2.28 bash=5 bubblewrap=0.11 coreutils=9 libstdcxx python=3.9 pip
    "${trial[@]}" "$build"/wheel/*.whl "$cache/clean-root"
    ;;
  conda)
    build_conda_package
    conda_channel=file://$build/conda install_conda "$work/prefix" kerf clang-tools
    find_cuda
    "${trial[@]}" "$work/prefix"
    ;;
  deb)
    if [[ $(choose_toolchain) != debian ]]; then
      echo "SKIPPED: the trial of the .deb needs Debian 12's packages"
      exit
    fi
    set_up kerf dpkg-dev file
    "${trial[@]}" "$build"
    ;;
  git)
    use_toolchain zlib1g-dev libzstd-dev
    find_cuda
    SKBUILD_CMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE:-Release} "${trial[@]}" "git+file://$root"
    ;;
  *)
    usage >&2
    exit 2
    ;;
  esac
)
