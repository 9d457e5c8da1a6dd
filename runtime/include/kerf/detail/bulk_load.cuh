// Moves bytes from global to shared memory: with Hopper's copy engine, with
// Ampere's asynchronous copies, or through registers on older cards.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

namespace kerf::detail {

using chunk = uint4;

__device__ inline unsigned shared_address(const void *pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// A hint to bring these bytes, a multiple of a chunk, into the L2 cache. That
/// cache is coherent, so they may yet be written before they are read.
__device__ inline void prefetch([[maybe_unused]] const void *from,
                                [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(
                   __cvta_generic_to_global(from)),
               "r"(bytes));
#endif
}

/// One copy into shared memory, for a one-dimensional block. It lives in shared
/// memory. One thread calls start(); after a barrier, all call finish() with
/// the same arguments, which are multiples of a chunk.
class bulk_load {
public:
  __device__ void start([[maybe_unused]] void *to,
                        [[maybe_unused]] const void *from,
                        [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    // The fence shows the new barrier to the copy engine.
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1;\n"
        "fence.proxy.async.shared::cta;\n"
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;\n"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%1], [%2], %3, [%0];" ::"r"(shared_address(&barrier_)),
        "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)), "r"(bytes)
        : "memory");
#endif
  }

  /// The bytes are visible to the block after the next barrier.
  __device__ void finish([[maybe_unused]] void *to,
                         [[maybe_unused]] const void *from,
                         [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    for (unsigned done = 0; !done;)
      asm volatile("{ .reg .pred p;\n"
                   "mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0;\n"
                   "selp.u32 %0, 1, 0, p; }"
                   : "=r"(done)
                   : "r"(shared_address(&barrier_))
                   : "memory");
#else
    for (unsigned i = threadIdx.x; i < bytes / sizeof(chunk); i += blockDim.x)
      __pipeline_memcpy_async(static_cast<chunk *>(to) + i,
                              static_cast<const chunk *>(from) + i,
                              sizeof(chunk));
    __pipeline_commit();
    __pipeline_wait_prior(0);
#endif
  }

protected:
  // Unused before sm_90. Clang would warn of a private field, and GCC 9 of a
  // [[maybe_unused]] on it.
  std::uint64_t barrier_;
};

} // namespace kerf::detail
