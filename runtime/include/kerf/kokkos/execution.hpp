// Lets for_each_n and copy_n run in a Kokkos execution space.
#pragma once

#include "../aosoa.hpp"

#include <Kokkos_Core.hpp>

namespace kerf::detail {

template <class Space>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<typename Space::execution_space,
                               Kokkos::HostSpace>::accessible;

template <class Space>
struct back_end<Space,
                std::enable_if_t<Kokkos::is_execution_space<Space>::value>> {
  static constexpr bool on_host = runs_on_host<Space>;

  template <class Task>
  static void run(const Space &space, std::size_t count, const Task &task) {
    using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::size_t>>;
    Kokkos::parallel_for("kerf::for_each_n", policy(space, 0, count), task);
  }
};

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDACC__)
template <> struct converter<Kokkos::Cuda> {
  template <class In, class Out>
  static void copy(const Kokkos::Cuda &space, In in, std::size_t n, Out out) {
    check(cudaSetDevice(space.cuda_device()), "select the device");
    converter<gpu>::copy(gpu(space.cuda_stream()), in, n, out);
  }
};
#endif

} // namespace kerf::detail
