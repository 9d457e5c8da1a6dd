// What differs among compilers and targets.
#pragma once

#include <cstddef>

// The compiler takes kernels, and is now compiling them.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define KERF_DETAIL_GPU_COMPILER
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KERF_DETAIL_DEVICE_SIDE
#endif

// The program is for AMD's cards, whichever compiler reads this file.
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#define KERF_DETAIL_HIP
#endif

#ifdef __HIP__
#define KERF_DETAIL_HD __attribute__((host, device))
#elif defined(__CUDACC__)
#define KERF_DETAIL_HD __host__ __device__
#else
#define KERF_DETAIL_HD
#endif

// A proxy costs nothing only once it is inlined, whatever its apparent size.
#define KERF_DETAIL_INLINE KERF_DETAIL_HD inline __attribute__((always_inline))

// GCC 9 at -O2 refuses an always_inline call within a function that it
// flattens.
#if defined(__GNUC__) && __GNUC__ < 10 && !defined(__clang__)
#define KERF_DETAIL_FLATTEN
#else
#define KERF_DETAIL_FLATTEN [[gnu::flatten]]
#endif

// Marks a template that calls the user's code, which may be for one side only.
#ifdef __NVCC__
#define KERF_DETAIL_ANY_SIDE _Pragma("nv_exec_check_disable")
#else
#define KERF_DETAIL_ANY_SIDE
#endif

// Around an offsetof in a struct that mixes public and private fields. Every
// compiler gives the right offset there, and a warning.
#ifdef __NVCC__
#define KERF_DETAIL_BEGIN_OFFSETS                                              \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1427")               \
      KERF_DETAIL_QUIET_HOST
#define KERF_DETAIL_END_OFFSETS                                                \
  _Pragma("GCC diagnostic pop") _Pragma("nv_diagnostic pop")
#else
#define KERF_DETAIL_BEGIN_OFFSETS KERF_DETAIL_QUIET_HOST
#define KERF_DETAIL_END_OFFSETS _Pragma("GCC diagnostic pop")
#endif
#define KERF_DETAIL_QUIET_HOST                                                 \
  _Pragma("GCC diagnostic push")                                               \
      _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")

// Marks a loop whose trips are independent. Clang's pragma for this would warn
// of each loop that it then cannot vectorise.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define KERF_DETAIL_SIMD
#else
#define KERF_DETAIL_SIMD _Pragma("GCC ivdep")
#endif

// Marks a loop over a local array, which stays in registers only if unrolled.
#ifdef KERF_DETAIL_DEVICE_SIDE
#define KERF_DETAIL_UNROLL _Pragma("unroll")
#define KERF_DETAIL_UNROLL_BY_8 _Pragma("unroll 8")
#define KERF_DETAIL_ROLLED _Pragma("unroll 1")
#else
#define KERF_DETAIL_UNROLL
#define KERF_DETAIL_UNROLL_BY_8
#define KERF_DETAIL_ROLLED
#endif

namespace kerf::detail {

inline constexpr unsigned warp_size = 32;

} // namespace kerf::detail
