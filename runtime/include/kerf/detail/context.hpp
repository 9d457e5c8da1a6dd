// What the runtime keeps for a program belongs to one CUDA context, and is gone
// with it.
#pragma once

#include "cuda_api.hpp"

namespace kerf::detail {

using context_id = unsigned long long;
inline constexpr context_id no_context = ~context_id{0};

/// Names the calling thread's context. The name differs among devices, and
/// after cudaDeviceReset. Where no device can be used, it is no_context.
inline context_id current_context() {
  using getter = int (*)(void *, context_id *);
  // Through the runtime, so that a program need not link the driver.
  static const auto get = [] {
    void *found = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuCtxGetId", &found, 12000,
                                     cudaEnableDefault);
#else
    cudaGetDriverEntryPoint("cuCtxGetId", &found, cudaEnableDefault);
#endif
    return reinterpret_cast<getter>(found);
  }();
  context_id id = no_context;
  // Freeing null makes the context, if no call has yet.
  const bool is_known =
      get && (get(nullptr, &id) == 0 ||
              (::cudaFree(nullptr) == cudaSuccess && get(nullptr, &id) == 0));
  return is_known ? id : no_context;
}

} // namespace kerf::detail
