#include "Cub.h"

#include <cub/device/device_scan.cuh>

#include <cstdint>

using This = Cub<CubCopy::CUB_COPY>;

template <> int This::version() { return CUB_VERSION; }

template <>
template <class T>
cudaError_t This::scan(void *scratch, std::size_t bytes, const T *in, T *out,
                       int n, cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n, stream);
}

#define INSTANTIATE(T)                                                         \
  template cudaError_t This::scan(void *, std::size_t, const T *, T *, int,    \
                                  cudaStream_t)
INSTANTIATE(std::int32_t);
INSTANTIATE(std::int64_t);
INSTANTIATE(float);
INSTANTIATE(double);
