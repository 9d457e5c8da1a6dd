// Scans of whole arrays in a Kokkos execution space.
#pragma once

#include "../scan.hpp"

#include <Kokkos_Core.hpp>

namespace kerf::detail {

/// For the back ends that have no scan of the runtime's own.
template <class Job> struct kokkos_sum {
  using value_type = typename Job::value_type;
  static_assert(std::is_same_v<decltype(Job::op), plus>,
                "kerf: in this execution space a scan can only add");

  Job job;
  std::size_t n;

  // An empty scan has one trip, which reports the total.
  KOKKOS_FUNCTION void operator()(std::size_t i, value_type &sum,
                                  bool is_final) const {
    prefix<value_type> running =
        i ? job.init.then(prefix(sum), job.op) : job.init;
    if (i < n) {
      const value_type element = job.read(i);
      sum += element;
      if (is_final)
        job.write(i, job.step(running, element));
    }
    if (is_final && i + 1 >= n)
      running.report(job.total);
  }
};

template <class Space, class Job>
void scan_with_kokkos(const Space &space, const Job &job, std::size_t n) {
  using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::size_t>>;
  Kokkos::parallel_scan("kerf::scan",
                        policy(space, 0, greater<std::size_t>(n, 1)),
                        kokkos_sum<Job>{job, n});
}

template <class Space>
struct scanner<Space,
               std::enable_if_t<Kokkos::is_execution_space<Space>::value>> {
  template <class Job>
  static void run([[maybe_unused]] const Space &space, const Job &job,
                  std::size_t size) {
    const std::size_t n = none_if_negative(size);
#ifdef KOKKOS_ENABLE_SERIAL
    if constexpr (std::is_same_v<Space, Kokkos::Serial>)
      detail::scan(seq, job, n);
    else
#endif
#ifdef KOKKOS_ENABLE_OPENMP
        if constexpr (std::is_same_v<Space, Kokkos::OpenMP>)
      detail::scan(par, job, n);
    else
#endif
#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDACC__)
        if constexpr (std::is_same_v<Space, Kokkos::Cuda>) {
      check(cudaSetDevice(space.cuda_device()), "select the device");
      detail::scan(kept_workspace(space.cuda_stream()), job, n);
    } else
#endif
      scan_with_kokkos(space, job, n);
  }
};

} // namespace kerf::detail
