// The elements that a thread of a device scan moves with one access.
#pragma once

#include "../detail/bulk_load.cuh"

namespace kerf::detail {

template <class T>
inline constexpr unsigned packet_items =
    sizeof(chunk) % sizeof(T) == 0 ? sizeof(chunk) / sizeof(T) : 1;

template <class T>
struct alignas(packet_items<T> * sizeof(T) == sizeof(chunk) ? sizeof(chunk)
                                                            : alignof(T))
    packet {
  T item[packet_items<T>];

  template <class Op> __device__ T fold(const Op &op) const {
    T sum = item[0];
    for (unsigned i = 1; i < packet_items<T>; ++i)
      sum = op(sum, item[i]);
    return sum;
  }
};

} // namespace kerf::detail
