// The kernel for a long array, and for any that short.cuh does not take. Each
// block scans one tile.
//
// A tile waits for its predecessors in shared memory, not in registers, so that
// a multiprocessor holds enough tiles to keep the memory busy meanwhile.
// Most loops stay rolled: a block runs its code once, and waits for each line.
#pragma once

#include "../detail/launch.cuh"
#include "block.cuh"
#include "look_back.cuh"
#include "packet.cuh"

namespace kerf::detail {

/// Large elements get fewer threads, so that a tile fits in shared memory.
template <class T>
inline constexpr unsigned tile_threads = sizeof(T) <= 128   ? 256
                                         : sizeof(T) <= 512 ? 64
                                                            : 32;

/// A block's part of the array. Each thread owns `packets` consecutive packets;
/// an odd number of them keeps the threads on different banks.
template <class Job> struct scan_tile {
  using T = typename Job::value_type;
  static constexpr unsigned threads = tile_threads<T>;

  const Job &job;
  T *data;
  unsigned packets;
  std::size_t start;
  unsigned count;

  __device__ unsigned items() const { return packets * packet_items<T>; }
  __device__ unsigned size() const { return items() * threads; }

  __device__ packet<T> *own() const {
    return reinterpret_cast<packet<T> *>(data) + threadIdx.x * packets;
  }

  /// How many of n elements can move in chunks. Each warp's part of the array
  /// is aligned if the array is.
  template <class Iterator>
  __device__ static unsigned bulk_count(Iterator array, unsigned n) {
    if constexpr (points_to<Iterator, T>) {
      // The fewest elements that make whole chunks.
      constexpr unsigned unit =
          sizeof(chunk) / common_alignment(sizeof(T), sizeof(chunk));
      return is_aligned(array, sizeof(chunk)) ? n - n % unit : 0;
    } else {
      return 0;
    }
  }

  __device__ void prefetch_input() const {
    if constexpr (points_to<decltype(job.in), T>)
      if (const unsigned bulk = bulk_count(job.in, count))
        prefetch(job.in + start, bulk * sizeof(T));
  }

  __device__ void start_load(bulk_load &load) const {
    if constexpr (points_to<decltype(job.in), T>)
      if (const unsigned bulk = bulk_count(job.in, count))
        load.start(data, job.in + start, bulk * sizeof(T));
  }

  /// Pads a short tile with its last element, so that the operator only ever
  /// sees real values.
  __device__ void finish_load(bulk_load &load) const {
    const unsigned bulk = bulk_count(job.in, count);
    if (count != size()) {
      const T last = job.read(start + count - 1);
      KERF_DETAIL_ROLLED
      for (unsigned i = count + threadIdx.x; i < size(); i += threads)
        data[i] = last;
    }
    KERF_DETAIL_UNROLL_BY_8
    for (unsigned i = bulk + threadIdx.x; i < count; i += threads)
      data[i] = job.read(start + i);
    if constexpr (points_to<decltype(job.in), T>)
      if (bulk != 0)
        load.finish(data, job.in + start, bulk * sizeof(T));
    __syncthreads();
  }

  __device__ T own_sum() const {
    T sum = packet<T>(own()[0]).fold(job.op);
    KERF_DETAIL_ROLLED
    for (unsigned p = 1; p < packets; ++p)
      sum = job.op(sum, packet<T>(own()[p]).fold(job.op));
    return sum;
  }

  /// For the last tile, whose padding spoils the sum of the whole.
  __device__ void report_total(prefix<T> running) const {
    const unsigned first = threadIdx.x * items();
    if (first >= count || first + items() < count)
      return;
    KERF_DETAIL_ROLLED
    for (unsigned i = first; i < count; ++i)
      job.step(running, data[i]);
    running.report(job.total);
  }

  __device__ void scan_own(prefix<T> running) const {
    KERF_DETAIL_ROLLED
    for (unsigned p = 0; p < packets; ++p) {
      packet<T> next = own()[p];
      for (T &item : next.item)
        item = job.step(running, item);
      own()[p] = next;
    }
  }

  /// Each warp stores its own part, and so waits for no other.
  __device__ void store() const {
    const unsigned lane = threadIdx.x % warp_size;
    const unsigned first = lesser((threadIdx.x - lane) * items(), count);
    const unsigned n = lesser(count - first, warp_size * items());
    __syncwarp();
    // The packets begin at a line of the cache, if they are not aligned anyway.
    unsigned lead = 0;
    unsigned bulk = 0;
    if constexpr (points_to<decltype(job.out), T>) {
      T *const out = job.out + start + first;
      if (packet_items<T> > 1 && !is_aligned(out, sizeof(chunk)))
        lead = lesser<unsigned>((0 - reinterpret_cast<std::uintptr_t>(out)) /
                                    sizeof(T) % warp_size,
                                n);
      bulk = bulk_count(out + lead, n - lead);
      auto *const to = reinterpret_cast<chunk *>(out + lead);
      const unsigned chunks = bulk * sizeof(T) / sizeof(chunk);
      if (lead == 0) {
        KERF_DETAIL_ROLLED
        for (unsigned i = lane; i < chunks; i += warp_size)
          to[i] = reinterpret_cast<const chunk *>(data + first)[i];
      } else if constexpr (packet_items<T> > 1) {
        KERF_DETAIL_ROLLED
        for (unsigned i = lane; i < chunks; i += warp_size) {
          uninitialized<packet<T>> next;
          for (unsigned k = 0; k < packet_items<T>; ++k)
            next.value.item[k] = data[first + lead + i * packet_items<T> + k];
          reinterpret_cast<packet<T> *>(to)[i] = next.value;
        }
      }
    }
    KERF_DETAIL_ROLLED
    for (unsigned i = lane; i < n - bulk; i += warp_size) {
      const unsigned at = first + (i < lead ? i : i + bulk);
      job.write(start + at, data[at]);
    }
  }
};

/// The elements, fewer than a warp has lanes, that come before the input's
/// first aligned one. The tiles begin after them, and so can be loaded in bulk.
template <class Job> struct scan_head {
  using T = typename Job::value_type;
  static constexpr bool is_possible =
      points_to<decltype(Job::in), T> && points_to<decltype(Job::out), T> &&
      sizeof(T) < sizeof(chunk) && sizeof(T) == alignof(T);

  const Job &job;
  unsigned count = 0;

  __device__ scan_head(const Job &whole, bool has_tiles) : job(whole) {
    if constexpr (is_possible)
      if (has_tiles && !is_aligned(job.in, sizeof(chunk)))
        count = (0 - reinterpret_cast<std::uintptr_t>(job.in)) / sizeof(T) %
                warp_size;
  }

  __device__ Job rest() const {
    Job after = job;
    if constexpr (is_possible) {
      after.in += count;
      after.out += count;
    }
    return after;
  }

  /// For one whole warp. Returns what precedes the first tile.
  __device__ prefix<T> scan() const {
    if constexpr (is_possible)
      if (count != 0) {
        const lane_group lanes{whole_warp, 0, warp_size, threadIdx.x};
        const T own = job.read(lesser(lanes.rank, count - 1));
        __syncwarp();
        prefix<T> running =
            job.init.then(scan_lanes(lanes, own, job.op).before, job.op);
        const T result = job.step(running, own);
        if (lanes.rank < count)
          job.write(lanes.rank, result);
        return lanes.from(count - 1, running.value());
      }
    return job.init;
  }
};

/// The size is `bound`, unless `size` points to one.
template <class Job, class Size>
__global__ void __launch_bounds__(scan_tile<Job>::threads)
    scan_kernel(const Job whole, [[maybe_unused]] Size size, std::size_t bound,
                unsigned packets,
                tile_states<typename Job::value_type> states) {
  using T = typename Job::value_type;
  constexpr unsigned threads = scan_tile<Job>::threads;
  extern __shared__ __align__(128) unsigned char kerf_tile_bytes[];
  __shared__ shared_array<T, threads / warp_size> warp_totals;
  __shared__ shared_array<prefix<T>> before_tile;
  __shared__ ticket drawn;
  __shared__ bulk_load load;

  const std::size_t tile_size = packets * packet_items<T> * threads;
  // A size on the device is not known yet.
  const scan_head<Job> head(whole, std::is_null_pointer_v<Size> &&
                                       bound > 2 * tile_size);
  const Job job = head.rest();
  bound -= head.count;
  const auto tile_of = [&](unsigned index, std::size_t n) {
    const std::size_t start = index * tile_size;
    return scan_tile<Job>{job, reinterpret_cast<T *>(kerf_tile_bytes), packets,
                          start,
                          static_cast<unsigned>(lesser(n - start, tile_size))};
  };

  // Tickets mostly follow blockIdx, so some block will soon want this tile.
  // The hint costs time where the array may lie in the cache already.
  constexpr unsigned most_tiles_in_cache = 3000;
  if (std::is_null_pointer_v<Size> && gridDim.x > most_tiles_in_cache &&
      threadIdx.x == threads - 1 && blockIdx.x * tile_size < bound)
    tile_of(blockIdx.x, bound).prefetch_input();
  await_earlier_kernels();
  // Beside more tiles, the next scan's would be spread unevenly over the card.
  constexpr unsigned most_tiles_beside_next = 400;
  if (gridDim.x <= most_tiles_beside_next)
    give_way();

  std::size_t n = bound;
  if constexpr (!std::is_null_pointer_v<Size>) {
    n = static_cast<std::size_t>(*size);
    if (n > bound) {
      if (grid_thread() == 0)
        __assert_fail("a device_size is within its bound", "kerf/scan.hpp",
                      __LINE__, "kerf::device_size");
      return;
    }
  }
  // The grid covers the bound. Only as many blocks as tiles draw a ticket.
  if (blockIdx.x * tile_size >= n) {
    if (grid_thread() == 0)
      job.init.report(job.total);
    return;
  }

  // A lone tile has no one to talk to, and leaves the states alone.
  const bool alone = n <= tile_size;
  if (threadIdx.x == 0) {
    drawn = alone ? ticket{} : states.draw();
    tile_of(drawn.tile, n).start_load(load);
  }
  __syncthreads();
  const ticket mine = drawn;
  const auto tile = tile_of(mine.tile, n);
  const bool last = tile.start + tile.count == n;
  if (last && !alone && threadIdx.x == 0)
    states.close(mine);
  const prefix<T> init =
      mine.tile == 0 && threadIdx.x < warp_size ? head.scan() : job.init;
  tile.finish_load(load);

  const scanned<T> sums =
      scan_threads(threadIdx.x, threads, warp_totals, tile.own_sum(), job.op);
  if (threadIdx.x < warp_size) {
    const prefix<T> before =
        alone ? init : states.exchange(mine, init, sums.total, job.op);
    if (threadIdx.x == 0)
      before_tile[0] = before;
  }
  __syncthreads();
  give_way();

  const prefix<T> before = before_tile[0].then(sums.before, job.op);
  if (last && job.total)
    tile.report_total(before);
  tile.scan_own(before);
  tile.store();
}

} // namespace kerf::detail
