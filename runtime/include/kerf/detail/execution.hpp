// Where on the host an algorithm runs. For the GPU, see kerf::gpu.
#pragma once

#include <cstddef>
#include <type_traits>

namespace kerf {

struct sequenced_policy {};
struct parallel_policy {};

/// On the calling thread.
inline constexpr sequenced_policy seq;
/// On OpenMP's threads, or on the calling one in a build without OpenMP.
inline constexpr parallel_policy par;

namespace detail {

template <class Where>
inline constexpr bool is_host_policy =
    std::is_same_v<Where, sequenced_policy> ||
    std::is_same_v<Where, parallel_policy>;

/// Calls task(k) for each k below count. Each back end has an overload.
template <class Task>
void run_tasks(sequenced_policy, std::size_t count, const Task &task) {
  for (std::size_t k = 0; k < count; ++k)
    task(k);
}

template <class Task>
void run_tasks(parallel_policy, std::size_t count, const Task &task) {
#ifdef _OPENMP
#pragma omp parallel for schedule(static)
#endif
  for (std::size_t k = 0; k < count; ++k)
    task(k);
}

} // namespace detail
} // namespace kerf
