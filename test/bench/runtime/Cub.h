// CUB's scan, from Cub.cu. That is compiled once for each copy of CUB.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

enum class CubCopy { toolkit, other };

template <CubCopy Copy> struct Cub {
  static int version();

  template <class T>
  static cudaError_t scan(void *scratch, std::size_t bytes, const T *in, T *out,
                          int n, cudaStream_t stream);
};
