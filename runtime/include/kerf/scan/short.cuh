// The kernel for an array whose tiles all run at once. Such a scan takes as
// long as one block does, so a tile stays in registers: it passes through no
// shared memory, and the code runs straight through.
#pragma once

#include "../detail/launch.cuh"
#include "block.cuh"
#include "look_back.cuh"
#include "packet.cuh"

namespace kerf::detail {

/// How the packets of a short array are cut up. The steps were tuned on an
/// H200.
template <class T> struct short_tiling {
  static constexpr unsigned thread_packets = 4;
  static constexpr unsigned least_threads = 2 * warp_size;
  static constexpr unsigned most_threads = 512;
  /// One for each multiprocessor.
  static constexpr std::size_t most_tiles = 132;

  /// Smaller elements would make long code, and larger ones would spill.
  static constexpr bool is_possible = sizeof(T) >= 4 && sizeof(T) <= 16;
  /// That many hold a whole packet, wherever they lie.
  static constexpr std::size_t shortest = 2 * packet_items<T>;
  static constexpr std::size_t longest =
      most_tiles * most_threads * thread_packets * packet_items<T>;

  unsigned threads;

  static constexpr short_tiling for_packets(std::size_t n) {
    constexpr unsigned most_alone = 12;
    const auto warps =
        static_cast<unsigned>(divide_up(n, warp_size * thread_packets));
    // A lone tile needs no look-back.
    if (warps <= most_alone)
      return {warps * warp_size};
    if (short_tiling{most_threads / 2}.tiles(n) > most_tiles)
      return {most_threads};
    // With no more tiles than a warp has lanes, a look-back takes one step.
    const auto in_tile = static_cast<unsigned>(divide_up(warps, warp_size));
    return {
        lesser(greater(in_tile * warp_size, least_threads), most_threads / 2)};
  }

  /// Enough for every size up to so many elements.
  static constexpr std::size_t tiles_up_to(std::size_t n) {
    const short_tiling least{least_threads};
    return is_possible ? lesser(least.tiles(n / packet_items<T>), most_tiles)
                       : 0;
  }

  constexpr std::size_t tiles(std::size_t n) const {
    return divide_up(n, std::size_t{threads} * thread_packets);
  }
};

/// An array as a few loose elements, whole packets, and a few more. The packets
/// are aligned in the output, since L1 merges a warp's partial loads, but not
/// its partial stores.
struct packet_span {
  unsigned head = 0;
  unsigned packets;
  unsigned tail;

  template <class Job> packet_span(const Job &job, std::size_t n) {
    using T = typename Job::value_type;
    if constexpr (points_to<decltype(job.out), T>)
      head = (0 - reinterpret_cast<std::uintptr_t>(job.out)) / sizeof(T) %
             packet_items<T>;
    packets = static_cast<unsigned>(n - head) / packet_items<T>;
    tail = static_cast<unsigned>(n - head) % packet_items<T>;
  }
};

/// Fewer elements than a packet has. They are read long before they are needed.
template <class Job> class loose_elements {
  using T = typename Job::value_type;

public:
  __device__ loose_elements(const Job &job, unsigned first, unsigned count)
      : job_(job), first_(first), count_(count) {
    for (unsigned i = 0; i + 1 < packet_items<T>; ++i)
      if (i < count)
        held_.value.item[i] = job.read(std::size_t{first} + i);
  }

  __device__ prefix<T> scan(prefix<T> running) const {
    for (unsigned i = 0; i + 1 < packet_items<T>; ++i)
      if (i < count_)
        job_.write(std::size_t{first_} + i,
                   job_.step(running, held_.value.item[i]));
    return running;
  }

private:
  const Job &job_;
  unsigned first_;
  unsigned count_;
  uninitialized<packet<T>> held_;
};

/// A thread's packets, which lie a warp apart.
template <class Job> class own_packets {
  using T = typename Job::value_type;
  static constexpr unsigned count = short_tiling<T>::thread_packets;
  static constexpr unsigned items = packet_items<T>;

public:
  /// Those past the end repeat the last, so that the operator only ever sees
  /// real values.
  __device__ own_packets(const Job &job, packet_span span, unsigned first)
      : job_(job), span_(span), first_(first) {
    if constexpr (points_to<decltype(job.in), T>)
      if (is_aligned(job.in + span.head, alignof(packet<T>))) {
        for (unsigned p = 0; p < count; ++p)
          own_[p].value =
              *reinterpret_cast<const packet<T> *>(job.in + start_of(p));
        return;
      }
    for (unsigned p = 0; p < count; ++p)
      for (unsigned i = 0; i < items; ++i)
        own_[p].value.item[i] = job.read(start_of(p) + i);
  }

  __device__ bool has_last() const {
    const unsigned ahead = span_.packets - 1 - first_;
    return ahead < count * warp_size && ahead % warp_size == 0;
  }

  /// Returns the warp's total.
  __device__ T scan_warp(lane_group lanes) {
    prefix<T> total;
    KERF_DETAIL_UNROLL
    for (unsigned p = 0; p < count; ++p) {
      const scanned<T> sums =
          scan_lanes(lanes, own_[p].value.fold(job_.op), job_.op);
      in_warp_[p] = total.then(sums.before, job_.op);
      total = total.then(sums.total, job_.op);
    }
    return total.value();
  }

  /// Returns the fold through the last packet that it has stored.
  __device__ prefix<T> finish(const prefix<T> &before_warp) {
    prefix<T> through;
    KERF_DETAIL_UNROLL
    for (unsigned p = 0; p < count; ++p) {
      prefix<T> running = before_warp.then(in_warp_[p], job_.op);
      for (T &item : own_[p].value.item)
        item = job_.step(running, item);
      if (is_real(p))
        through = running.value();
    }
    store();
    return through;
  }

private:
  __device__ bool is_real(unsigned p) const {
    return first_ + p * warp_size < span_.packets;
  }

  __device__ std::size_t start_of(unsigned p) const {
    return span_.head +
           lesser(first_ + p * warp_size, span_.packets - 1) * items;
  }

  __device__ void store() const {
    if constexpr (points_to<decltype(job_.out), T>)
      if (is_aligned(job_.out + span_.head, alignof(packet<T>))) {
        for (unsigned p = 0; p < count; ++p)
          if (is_real(p))
            *reinterpret_cast<packet<T> *>(job_.out + start_of(p)) =
                own_[p].value;
        return;
      }
    for (unsigned p = 0; p < count; ++p)
      for (unsigned i = 0; i < items; ++i)
        if (is_real(p))
          job_.write(start_of(p) + i, own_[p].value.item[i]);
  }

  const Job &job_;
  packet_span span_;
  unsigned first_;
  uninitialized<packet<T>> own_[count];
  prefix<T> in_warp_[count];
};

template <class Job>
__global__ void
__launch_bounds__(short_tiling<typename Job::value_type>::most_threads)
    short_scan_kernel(const Job job, packet_span span,
                      tile_states<typename Job::value_type> states) {
  using T = typename Job::value_type;
  constexpr unsigned most_warps = short_tiling<T>::most_threads / warp_size;
  __shared__ shared_array<T, most_warps> warp_totals;
  __shared__ shared_array<prefix<T>, most_warps> before_warp;
  __shared__ ticket drawn;

  const unsigned warp = threadIdx.x / warp_size;
  const unsigned warps = blockDim.x / warp_size;
  const unsigned lane = threadIdx.x % warp_size;
  const bool alone = gridDim.x == 1;
  await_earlier_kernels();
  give_way();
  ticket mine{};
  if (!alone) {
    if (threadIdx.x == 0)
      drawn = states.draw();
    __syncthreads();
    mine = drawn;
  }

  own_packets<Job> own(job, span,
                       (mine.tile * warps + warp) * warp_size *
                               short_tiling<T>::thread_packets +
                           lane);
  const loose_elements<Job> head(
      job, 0, mine.tile == 0 && threadIdx.x == 0 ? span.head : 0);
  const loose_elements<Job> tail(job,
                                 span.head + span.packets * packet_items<T>,
                                 own.has_last() ? span.tail : 0);
  const T warp_total = own.scan_warp({whole_warp, 0, warp_size, lane});
  if (lane == 0)
    warp_totals[warp] = warp_total;
  __syncthreads();

  if (warp == 0) {
    // A lane stands for each warp.
    const lane_group lanes{whole_warp, 0, warps, lane};
    const scanned<T> sums =
        scan_lanes(lanes, warp_totals[lesser(lane, warps - 1)], job.op);
    prefix<T> before = job.init;
    if (span.head != 0 && mine.tile == 0)
      before = lanes.from(0, head.scan(before));
    if (!alone)
      before = states.exchange(mine, before, sums.total, job.op);
    if (lane < warps)
      before_warp[lane] = before.then(sums.before, job.op);
  } else if (!alone && mine.tile == gridDim.x - 1 && threadIdx.x == warp_size) {
    states.close(mine);
  }
  __syncthreads();

  const prefix<T> through = own.finish(before_warp[warp]);
  if (own.has_last())
    tail.scan(through).report(job.total);
}

} // namespace kerf::detail
