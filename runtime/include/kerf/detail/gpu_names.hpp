// CUDA's runtime or HIP's, which differ in little but the start of their names.
#pragma once

#include "config.hpp"

#ifdef KERF_DETAIL_HIP
#include <hip/hip_runtime_api.h>
#define KERF_DETAIL_API(name) hip##name
#define KERF_DETAIL_HOST_ALLOC hipHostMalloc
#define KERF_DETAIL_HOST_FREE hipHostFree
#else
#include <cuda_runtime_api.h>
#define KERF_DETAIL_API(name) cuda##name
#define KERF_DETAIL_HOST_ALLOC cudaHostAlloc
#define KERF_DETAIL_HOST_FREE cudaFreeHost
#endif

namespace kerf {

using stream_t = KERF_DETAIL_API(Stream_t);

namespace detail {

using gpu_status = KERF_DETAIL_API(Error_t);
using copy_kind = KERF_DETAIL_API(MemcpyKind);

inline constexpr gpu_status success = KERF_DETAIL_API(Success);

} // namespace detail
} // namespace kerf
