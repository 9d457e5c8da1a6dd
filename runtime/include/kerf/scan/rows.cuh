// The batched device scan. A group of lanes walks along each row.
#pragma once

#include "../detail/launch.cuh"
#include "warp.cuh"

namespace kerf::detail {

/// The loads that a lane has in flight.
template <class T>
inline constexpr unsigned row_loads = sizeof(T) <= 16 ? 4 : 1;

template <class Job>
__global__ void scan_rows_kernel(const Job job, rows size,
                                 unsigned width_log2) {
  using T = typename Job::value_type;
  const unsigned width = 1U << width_log2;
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned rank = lane & (width - 1);
  const lane_group group{whole_warp, lane - rank, width, rank};
  if ((grid_thread() - lane) >> width_log2 >= size.count)
    return;
  // Spare groups and lanes repeat their warp's last row or element and write
  // nothing. So the warp stays together, and the operator sees real values.
  const std::size_t row = grid_thread() >> width_log2;
  const bool writes = row < size.count;
  const std::size_t base = lesser(row, size.count - 1) * size.length;

  prefix<T> carry = job.init;
  for (std::size_t start = 0; start < size.length;) {
    uninitialized<T> element[row_loads<T>];
    for (unsigned i = 0; i < row_loads<T>; ++i)
      element[i].value =
          job.read(base + lesser(start + i * width + rank, size.length - 1));
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < row_loads<T>; ++i, start += width) {
      if (start >= size.length)
        break;
      const auto sums =
          scan_lanes(group, element[i].value, job.op).after(carry, job.op);
      if (writes && start + rank < size.length)
        job.write(base + start + rank,
                  Job::exclusive ? sums.before.value() : sums.through);
      const auto last = lesser<std::size_t>(size.length - start, width) - 1;
      carry = group.from(static_cast<unsigned>(last), sums.through);
    }
  }
  if (writes && rank == 0 && job.total)
    carry.report(job.total + row);
}

template <class Job> void scan(gpu where, const Job &job, rows size) {
  using T = typename Job::value_type;
  constexpr unsigned threads = 128;
  check_size<T>(size);
  if (size.count == 0)
    return;
  // The narrowest group that loads a row in one go. Past the shortest rows, one
  // of two lanes would waste most of each sector that it reads.
  unsigned width_log2 = size.length > row_loads<T> ? 2 : 0;
  while (1U << width_log2 < warp_size &&
         row_loads<T> << width_log2 < size.length)
    ++width_log2;
  launch(scan_rows_kernel<Job>,
         {divide_up(size.count, threads >> width_log2), threads}, where, job,
         size, width_log2);
}

template <class Job> void scan(gpu, const Job &, std::size_t) {
  static_assert(sizeof(Job) == 0, "kerf: a scan of one array on the GPU needs "
                                  "a workspace: pass workspace.on(stream)");
}

} // namespace kerf::detail
