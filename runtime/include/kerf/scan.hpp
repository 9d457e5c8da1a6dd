// Prefix sums, and scans with any associative operator: on the host, on a GPU,
// and across a block or a warp inside a kernel.
#pragma once

#include "detail/hide_macros.hpp"

#include "scan/host.hpp"

#ifdef __CUDACC__
#include "scan/block.cuh"
#include "scan/device.cuh"
#include "scan/rows.cuh"
#include "scan/warp.cuh"
#endif

namespace kerf {
namespace detail {

/// kokkos.hpp and alpaka.hpp add their libraries' queues.
template <class Where, class = void> struct scanner {
  template <class Job, class Size>
  static void run(const Where &where, const Job &job, Size size) {
    detail::scan(where, job, size);
  }
};

} // namespace detail

/// Sets out[i] to the fold of `init`, if there is one, and in[0] to in[i].
///
/// `where` is seq, par, workspace.on(stream) or kept_workspace(stream), a
/// Kokkos execution space or an alpaka queue, and for rows gpu(stream). `size`
/// is a number, rows or a device_size. `out` is `in`, or does not overlap it.
/// `total` gets the fold of everything, one for each row.
template <class Where, class In, class Size, class Out, class Op = plus>
void inclusive_scan_n(const Where &where, In in, Size size, Out out, Op op = {},
                      detail::prefix<detail::value_t<Out>> init = {},
                      detail::value_t<Out> *total = nullptr) {
  detail::scanner<Where>::run(
      where, detail::inclusive_job<In, Out, Op>{in, out, op, init, total},
      detail::as_size(size));
}

/// The same, up to in[i - 1].
template <class Where, class In, class Size, class Out, class Op = plus>
void exclusive_scan_n(const Where &where, In in, Size size, Out out,
                      detail::value_t<Out> init, Op op = {},
                      detail::value_t<Out> *total = nullptr) {
  detail::scanner<Where>::run(
      where, detail::exclusive_job<In, Out, Op>{in, out, op, init, total},
      detail::as_size(size));
}

} // namespace kerf

#include "detail/restore_macros.hpp"
