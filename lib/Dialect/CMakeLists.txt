kerf_library(kerfDialect
  Alpaka.cpp Cuda.cpp Dialect.cpp Kokkos.cpp Spelling.cpp Standard.cpp
  CLANG_PCH)
