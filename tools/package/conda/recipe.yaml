# For rattler-build, with --experimental, which lets a recipe read the version from a file.
context:
  version: ${{ load_from_file("../../../runtime/CMakeLists.txt") | split("kerfRuntime VERSION ") | last | split(" ") | first }}
  llvm: "22.1"

package:
  name: kerf
  version: ${{ version }}

source:
  path: ../../..

build:
  number: 0
  script:
    # Clang builds this much sooner than GCC, whose library it uses. Its own
    # configuration would write the build's path into the programs.
    - flags="--no-default-config --sysroot=$CONDA_BUILD_SYSROOT"
    - export CC=$BUILD_PREFIX/bin/clang CXX=$BUILD_PREFIX/bin/clang++
    - export CFLAGS="$flags" CXXFLAGS="$flags"
    - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DBUILD_TESTING=OFF
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - clangxx ${{ llvm }}.*
    - cmake >=3.25
    - ninja
  host:
    - clangdev ${{ llvm }}.*
    - libclang-cpp ${{ llvm }}.*
    - libxml2-devel
    - llvmdev ${{ llvm }}.*
    - zlib
    - zstd
  run:
    - libllvm22 ${{ llvm }}.*
    # For Clang's own headers, and omp.h.
    - clang-22 ${{ llvm }}.*
    - llvm-openmp
  run_constraints:
    # The plugins load only into the LLVM that they were built against.
    - clang-tools ${{ llvm }}.*
  ignore_run_exports:
    by_name: [libxml2, libxml2-16, libzlib, zstd]

tests:
  - package_contents:
      bin: [kerf, kerf-profile]
      files: [lib/kerf/kerf-clang.so, lib/kerf/kerf-llvm.so, lib/kerf/kerf-tidy.so]
  - script: kerf --version

about:
  summary: Makes CUDA, Kokkos and alpaka programs faster, with patches that are proved and measured
