// Scans across the threads of a block, of any size and shape.
#pragma once

#include "warp.cuh"

namespace kerf {
namespace detail {

/// Shared memory for values whose constructors must not run.
template <class T, unsigned Count = 1> struct shared_array {
  alignas(T) unsigned char bytes[Count * sizeof(T)];

  __device__ T &operator[](unsigned i) {
    return reinterpret_cast<T *>(bytes)[i];
  }
};

/// Holds one barrier. Another must pass before `warp_totals` is used again.
template <class T, unsigned MaxWarps, class Op>
__device__ scanned<T> scan_threads(unsigned thread, unsigned threads,
                                   shared_array<T, MaxWarps> &warp_totals,
                                   const T &value, const Op &op) {
  const lane_group lanes = lane_group::warp(thread, threads);
  const unsigned warp = thread / warp_size;
  scanned<T> mine = scan_lanes(lanes, value, op);
  if (lanes.rank == lanes.size - 1)
    warp_totals[warp] = mine.through;
  __syncthreads();

  prefix<T> earlier_warps;
  T total = warp_totals[0];
  for (unsigned other = 1; other * warp_size < threads; ++other) {
    if (other == warp)
      earlier_warps = total;
    total = op(total, warp_totals[other]);
  }
  mine = mine.after(earlier_warps, op);
  mine.total = total;
  return mine;
}

template <class T, class Op>
__device__ scanned<T> scan_block(const T &value, const Op &op) {
  __shared__ shared_array<T, 1024 / warp_size> warp_totals;
  const scanned<T> result =
      scan_threads(block_thread(), block_threads(), warp_totals, value, op);
  __syncthreads();
  return result;
}

template <class Job> __device__ void scan_range(const Job &job, std::size_t n) {
  using T = typename Job::value_type;
  // Several elements a thread spread the cost of the barriers.
  constexpr unsigned items = sizeof(T) <= 16 ? 4 : 1;
  const unsigned mine = block_thread() * items;
  const unsigned round = block_threads() * items;

  n = static_cast<std::ptrdiff_t>(n) < 0 ? 0 : n;
  __syncthreads();
  prefix<T> carry = job.init;
  for (std::size_t start = 0; start < n; start += round) {
    const auto count =
        static_cast<unsigned>(lesser<std::size_t>(n - start, round));
    // Threads past the end repeat the last element, so that the operator only
    // ever sees real values.
    uninitialized<T> element[items];
    prefix<T> sum;
    for (unsigned i = 0; i < items; ++i) {
      element[i].value = job.read(start + lesser(mine + i, count - 1));
      sum = sum.then(element[i].value, job.op);
    }
    const scanned<T> sums =
        scan_block(sum.value(), job.op).after(carry, job.op);
    prefix<T> running = sums.before;
    for (unsigned i = 0; i < items; ++i)
      if (mine + i < count)
        job.write(start + mine + i, job.step(running, element[i].value));
    carry = sums.total;

    if (start + count == n) {
      __shared__ shared_array<T> total;
      if (mine < count && count <= mine + items)
        total[0] = running.value();
      __syncthreads();
      carry = total[0];
    }
  }
  carry.report(job.total);
}

} // namespace detail

/// The fold of `init` and the values of the threads up to the caller's. Every
/// thread of the block must call it, and each may ask for the total.
template <class T, class Op = plus>
__device__ T block_inclusive_scan(
    T value, Op op = {}, detail::prefix<detail::value_t<T *>> init = {},
    detail::value_t<T *> *total = nullptr) {
  return detail::scan_block(value, op).after(init, op).result(
      detail::scan_kind::inclusive, total);
}

/// The same, without the caller's own value.
template <class T, class Op = plus>
__device__ T block_exclusive_scan(T value, detail::value_t<T *> init,
                                  Op op = {},
                                  detail::value_t<T *> *total = nullptr) {
  return detail::scan_block(value, op).after(init, op).result(
      detail::scan_kind::exclusive, total);
}

/// Scans n elements in shared or global memory. Every thread of the block must
/// call it with the same range; a negative n is none. It is a barrier before
/// its first read, and again after its last write to `out`.
template <class In, class Out, class Op = plus>
__device__ void
block_inclusive_scan_n(In in, std::size_t n, Out out, Op op = {},
                       detail::prefix<detail::value_t<Out>> init = {},
                       detail::value_t<Out> *total = nullptr) {
  detail::scan_range(
      detail::inclusive_job<In, Out, Op>{in, out, op, init, total}, n);
}

template <class In, class Out, class Op = plus>
__device__ void block_exclusive_scan_n(In in, std::size_t n, Out out,
                                       detail::value_t<Out> init, Op op = {},
                                       detail::value_t<Out> *total = nullptr) {
  detail::scan_range(
      detail::exclusive_job<In, Out, Op>{in, out, op, init, total}, n);
}

} // namespace kerf
