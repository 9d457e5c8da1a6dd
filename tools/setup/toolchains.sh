# shellcheck shell=bash disable=SC2034,SC2154
# What tools/dev builds and tests with: Debian 12's packages where they can be
# had, and else conda-forge's, in a folder of its own.

debian_packages=(
  bear ccache cmake g++ git make ninja-build python3 python3-venv shellcheck
  clang-22 clang-format-22 clang-tidy-22 lld-22 llvm-22-dev llvm-22-tools
  libclang-22-dev libclang-cpp22-dev libclang-rt-22-dev libomp-22-dev
  libgmock-dev libgtest-dev librapidcheck-dev libtrilinos-kokkos-dev
)
debian_test_packages=(
  chromium clangd-22 dpkg-dev file groff-base jq libamdhip64-dev pre-commit python3-yaml
)

# The sysroot sets the oldest C library that the programs run on.
conda_base=(sysroot_linux-64=2.28 cmake=3.31 git=2 make=4 ninja=1 python=3.12 pip)
conda_llvm=(
  "${conda_base[@]}" gxx=14 clangdev=22.1 clangxx=22.1 lld=22.1 llvmdev=22.1 llvm-openmp=22.1
  libxml2-devel=2 zlib=1 zstd-static=1.5
)
conda_packages=(
  "${conda_llvm[@]}" bear=3.1 ccache=4 compiler-rt=22.1 gmock=1.17 groff=1.23 jq=1.8 lit=22.1
  patch=2 pre-commit=4 pyyaml=6 rapidcheck=2023.4.13 shellcheck=0.11
)

cuda_wheels=(
  nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88
  nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
  nvidia-curand==10.4.0.35 nvidia-cuda-cupti==13.0.85
)
# For a toolkit that lacks them.
binary_wheels=(nvidia-cuda-cuobjdump==13.2.86 nvidia-cuda-nvdisasm==13.2.86)

# Prints "debian" or "conda".
choose_toolchain() {
  if [[ -n ${KERF_TOOLCHAIN:-} ]]; then
    echo "$KERF_TOOLCHAIN"
  elif [[ -z $(missing_packages "${debian_packages[@]}" "${debian_test_packages[@]}") ]]; then
    echo debian
  elif grep -qsx VERSION_CODENAME=bookworm /etc/os-release && { ((EUID == 0)) || sudo -n true 2>/dev/null; }; then
    echo debian
  else
    echo conda
  fi
}

# use_toolchain [DEBIAN_PACKAGE...]
# Installs it, and puts it on the PATH.
use_toolchain() {
  case $(choose_toolchain) in
  debian)
    install_packages "${debian_packages[@]}" "$@"
    python=/usr/bin/python3
    PATH=$PATH:/usr/lib/llvm-22/bin
    ;;
  conda)
    install_conda "$cache/toolchain" "${conda_packages[@]}"
    install_kokkos "$cache/toolchain"
    name_kokkos "$cache/toolchain"
    PATH=$cache/toolchain/bin:$PATH
    python=$cache/toolchain/bin/python3
    export CMAKE_PREFIX_PATH=$cache/toolchain
    ;;
  *)
    echo "dev: KERF_TOOLCHAIN is debian or conda" >&2
    exit 2
    ;;
  esac
}

# name_kokkos PREFIX
# For the tests and the example.
name_kokkos() {
  export KOKKOS_CXXFLAGS="-isystem $1/include/kokkos" KOKKOS_LDFLAGS="$1/lib/libkokkoscore.so -Wl,-rpath,$1/lib"
}

# install_gcc MAJOR
install_gcc() {
  install_conda "$cache/gcc-$1" "${conda_base[@]}" "gxx=$1" pyyaml=6
  install_kokkos "$cache/gcc-$1"
}

# install_cuda VERSION
install_cuda() {
  install_conda "$cache/cuda-$1" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev cuda-cccl \
    cuda-cuobjdump cuda-nvdisasm cuda-cupti-dev libcurand-dev
  # Clang and the tests look for the folders that NVIDIA's installer gives.
  cp -rsf "$cache/cuda-$1"/targets/x86_64-linux/include "$cache/cuda-$1"
  ln -sfn targets/x86_64-linux/lib "$cache/cuda-$1/lib64"
}

# Puts nvcc on the PATH. If it was not there, `cuda` is set to its toolkit.
find_cuda() {
  cuda=
  command -v nvcc >/dev/null && return
  cuda=${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}
  if [[ ! -x $cuda/bin/nvcc ]]; then
    install_wheels "$cache/cuda" "${cuda_wheels[@]}"
    cuda=$(echo "$cache"/cuda/lib/python3*/site-packages/nvidia/cu13)
    # nvcc and CMake look for the names that NVIDIA's installer gives.
    ln -sfn lib "$cuda/lib64"
    ln -sf libcudart.so.13 "$cuda/lib/libcudart.so"
  fi
  PATH=$PATH:$cuda/bin
}

# If cuobjdump or nvdisasm is missing, `binary_tools` is set to a folder with both.
find_binary_tools() {
  binary_tools=
  command -v cuobjdump >/dev/null && command -v nvdisasm >/dev/null && return
  install_wheels "$cache/binary-tools" "${binary_wheels[@]}"
  binary_tools=$(echo "$cache"/binary-tools/lib/python3*/site-packages/nvidia/cu13/bin)
}
