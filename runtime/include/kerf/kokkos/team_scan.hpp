// The block scan, for a Kokkos team on CUDA or on the host.
#pragma once

#include "../scan.hpp"

#include <Kokkos_Core.hpp>

namespace kerf {
namespace detail {

template <class Team, class Job>
KOKKOS_FUNCTION void scan_team([[maybe_unused]] const Team &team,
                               const Job &job, std::size_t n) {
#ifdef __CUDA_ARCH__
  // A CUDA team is a block.
  scan_range(job, n);
#else
  // What fits a team's scratch is too little to share among a CPU's threads.
  prefix<typename Job::value_type> total;
  team.team_barrier();
  if (team.team_rank() == 0)
    total = scan_run(job, 0, n, job.init);
  // Kokkos 3 can only broadcast what can be assigned as volatile.
  const auto *leaders_total = &total;
  team.team_broadcast(leaders_total, 0);
  leaders_total->report(job.total);
  team.team_barrier();
#endif
}

} // namespace detail

/// As block_inclusive_scan_n. Every thread and vector lane of the team must
/// call it, outside any nested parallel loop.
template <class Team, class In, class Out, class Op = plus>
KOKKOS_FUNCTION void
team_inclusive_scan_n(const Team &team, In in, std::size_t n, Out out,
                      Op op = {},
                      detail::prefix<detail::value_t<Out>> init = {},
                      detail::value_t<Out> *total = nullptr) {
  detail::scan_team(
      team, detail::inclusive_job<In, Out, Op>{in, out, op, init, total}, n);
}

template <class Team, class In, class Out, class Op = plus>
KOKKOS_FUNCTION void
team_exclusive_scan_n(const Team &team, In in, std::size_t n, Out out,
                      detail::value_t<Out> init, Op op = {},
                      detail::value_t<Out> *total = nullptr) {
  detail::scan_team(
      team, detail::exclusive_job<In, Out, Op>{in, out, op, init, total}, n);
}

} // namespace kerf
