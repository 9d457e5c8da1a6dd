// Device scans whose workspace the runtime makes once, and keeps.
#pragma once

#include "../detail/context.hpp"
#include "device.cuh"

#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

namespace kerf {

/// The first argument of a scan on this stream, for callers with no place for a
/// workspace. The first scan of a type, and one larger than any before it,
/// allocate: those cannot be captured in a graph.
struct kept_workspace {
  kept_workspace() = default;
  explicit kept_workspace(cudaStream_t on) : stream(on) {}

  cudaStream_t stream = nullptr;
};

namespace detail {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static constexpr bool is_null_stream_per_thread = true;
#else
static constexpr bool is_null_stream_per_thread = false;
#endif

/// None is ever freed: a scan may still be queued on one that was outgrown, and
/// a reset may have taken its memory. Each is twice the last or more.
template <class T>
workspace_on_stream<T> workspace_for(cudaStream_t stream, bool is_per_thread,
                                     std::size_t n) {
  constexpr std::size_t smallest = std::size_t{1} << 20;
  using key = std::tuple<context_id, cudaStream_t, std::thread::id>;
  static std::mutex mutex;
  static auto &all = *new std::map<key, std::list<scan_workspace<T>>>;

  const key mine{current_context(), stream,
                 is_per_thread ? std::this_thread::get_id()
                               : std::thread::id()};
  const std::lock_guard<std::mutex> alone(mutex);
  auto &kept = all[mine];
  if (kept.empty() || kept.back().capacity() < n)
    kept.emplace_back(
        greater(n, kept.empty() ? smallest : 2 * kept.back().capacity()));
  return kept.back().on(stream);
}

template <class Job>
void scan(kept_workspace where, const Job &job, std::size_t n) {
  const bool is_per_thread = where.stream == cudaStreamPerThread ||
                             (!where.stream && is_null_stream_per_thread);
  n = none_if_negative(n);
  scan(workspace_for<typename Job::value_type>(where.stream, is_per_thread, n),
       job, n);
}

} // namespace detail
} // namespace kerf
