// Arrays in CUDA's or HIP's memories. This launches no kernel, so a host
// compiler can build it; under nvcc and hipcc, aosoa.hpp includes it.
#pragma once

#include "detail/hide_macros.hpp"

#include "aosoa/convert.hpp"
#include "aosoa/cuda_memory.hpp"
#include "aosoa/vector.hpp"

namespace kerf {

template <class T, std::size_t Lanes = gpu_lanes>
using device_vector = vector<T, Lanes, device_memory>;
template <class T, std::size_t Lanes = gpu_lanes>
using pinned_vector = vector<T, Lanes, pinned_memory>;
template <class T, std::size_t Lanes = gpu_lanes>
using managed_vector = vector<T, Lanes, managed_memory>;

/// The cudaMemcpyAsync of views: copies n elements between any two memories, in
/// one layout. The ranges may start and end anywhere, and must not overlap.
template <class In, class T, std::size_t Lanes>
void transfer_n(gpu where, In in, std::size_t n, view<T, Lanes> out) {
  static_assert(std::is_convertible_v<In, view<const T, Lanes>>,
                "kerf: a transfer keeps the layout; kerf::copy_n converts");
  detail::check_count(n, out.max_size(), "too many elements to transfer");
  detail::check(detail::mover(KERF_DETAIL_API(MemcpyDefault), where.stream)
                    .move(out, view<const T, Lanes>(in), n),
                "transfer elements");
}

/// Stands for thrust::copy between the host and the device: it takes views and
/// plain pointers of any memory, and waits.
template <class In, class Out> Out transfer_range(In first, In last, Out out) {
  detail::check(detail::mover(KERF_DETAIL_API(MemcpyDefault))
                    .move(out, first, static_cast<std::size_t>(last - first)),
                "transfer elements");
  detail::check(KERF_DETAIL_API(StreamSynchronize)(gpu().stream),
                "transfer elements");
  return out + (last - first);
}

template <> struct detail::courier<device_memory> {
  template <class In, class Out>
  static void copy(In in, std::size_t n, Out out) {
    if (n != 0)
      kerf::transfer_range(in, in + n, out);
  }
};

} // namespace kerf

#include "detail/restore_macros.hpp"
