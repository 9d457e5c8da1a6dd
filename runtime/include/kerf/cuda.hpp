// Arrays in CUDA's memories. This launches no kernel, so a host compiler can
// build it; under nvcc, aosoa.hpp includes it.
#pragma once

#include "aosoa/segments.hpp"
#include "aosoa/vector.hpp"
#include "detail/cuda_api.hpp"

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
  detail::for_each_segment<T, Lanes>(in, n, out, [&](detail::segment part) {
    detail::check(part.rows == 1
                      ? cudaMemcpyAsync(part.to, part.from, part.bytes,
                                        cudaMemcpyDefault, where.stream)
                      : cudaMemcpy2DAsync(part.to, part.pitch, part.from,
                                          part.pitch, part.bytes, part.rows,
                                          cudaMemcpyDefault, where.stream),
                  "transfer elements");
  });
}

template <> struct detail::courier<device_memory> {
  template <class In, class Out>
  static void copy(In in, std::size_t n, Out out) {
    if (n == 0)
      return;
    kerf::transfer_n(gpu(), in, n, out);
    check(cudaStreamSynchronize(gpu().stream), "transfer elements");
  }
};

} // namespace kerf
