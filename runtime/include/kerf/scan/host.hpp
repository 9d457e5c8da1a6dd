// Scans on the host.
#pragma once

#include "../detail/execution.hpp"
#include "simd.hpp"

#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace kerf::detail {

/// Scans [first, last) onward from `running`, and returns the fold through it.
template <class Job, class T = typename Job::value_type>
prefix<T> scan_run(const Job &job, std::size_t first, std::size_t last,
                   prefix<T> running) {
  if (first == last)
    return running;
  if constexpr (is_simd_sum<Job>) {
    // Keeps stores within cache lines. Rounding must not depend on an address.
    if constexpr (std::is_integral_v<T>)
      for (; first != last && !is_aligned(job.out + first, 64); ++first)
        job.write(first, job.step(running, job.read(first)));
    T sum = running.empty() ? T{} : running.value();
    first += widest_simd<T>::run([&](auto vectors) {
      return vectors.template scan<Job::exclusive>(job.in + first, last - first,
                                                   job.out + first, sum);
    });
    running = sum;
  }
  for (; first != last; ++first)
    job.write(first, job.step(running, job.read(first)));
  return running;
}

template <class Job, class T = typename Job::value_type>
prefix<T> reduce_run(const Job &job, std::size_t first, std::size_t last) {
  prefix<T> running;
  if constexpr (is_simd_sum<Job>) {
    T sum{};
    first += widest_simd<T>::run([&](auto vectors) {
      return vectors.reduce(job.in + first, last - first, sum);
    });
    running = sum;
  }
  for (; first != last; ++first)
    running = running.then(job.read(first), job.op);
  return running;
}

template <class Job>
void scan(sequenced_policy, const Job &job, std::size_t n) {
  check_size<typename Job::value_type>(n);
  scan_run(job, 0, n, job.init).report(job.total);
}

template <class T>
inline constexpr std::size_t piece_size = divide_up(256 * 1024, sizeof(T));

/// Threads take a piece each, reduce it, and scan it while it is still in their
/// cache, so memory is read once. Pieces do not depend on the number of
/// threads, and so neither does the rounding.
template <class Job> void scan(parallel_policy, const Job &job, std::size_t n) {
#ifdef _OPENMP
  using T = typename Job::value_type;
  constexpr std::size_t piece = piece_size<T>;
  check_size<T>(n);
  if (n <= 2 * piece)
    return scan(seq, job, n);

  const std::size_t pieces = divide_up(n, piece);
  std::vector<prefix<T>> sums(pieces);
#pragma omp parallel
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const auto threads = static_cast<std::size_t>(omp_get_num_threads());
    prefix<T> before = job.init;
    std::size_t folded = 0;
    for (std::size_t round = 0; round < pieces; round += threads) {
      const std::size_t mine = round + thread;
      const std::size_t last = lesser(n, (mine + 1) * piece);
      if (mine < pieces)
        sums[mine] = reduce_run(job, mine * piece, last);
#pragma omp barrier
      if (mine >= pieces)
        break;
      for (; folded < mine; ++folded)
        before = before.then(sums[folded], job.op);
      const prefix<T> through = scan_run(job, mine * piece, last, before);
      if (last == n)
        through.report(job.total);
    }
  }
#else
  scan(seq, job, n);
#endif
}

template <class Policy, class Job,
          class = std::enable_if_t<is_host_policy<Policy>>>
void scan(Policy policy, const Job &job, rows size) {
  check_size<typename Job::value_type>(size);
  run_tasks(policy, size.count, [&](std::size_t row) {
    scan_run(job, row * size.length, (row + 1) * size.length, job.init)
        .report(job.total ? job.total + row : nullptr);
  });
}

} // namespace kerf::detail
