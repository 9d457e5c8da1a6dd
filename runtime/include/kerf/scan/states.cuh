// Finds each device scan a set of tile states that no other scan can be using.
//
// Scans on one stream follow each other, and can share a set. A stream is known
// by its id, since a handle comes back while work may still be queued on it. A
// captured scan runs wherever its graph is launched, so it gets a set of its
// own, which the graph holds.
#pragma once

#include "../detail/context.hpp"
#include "../detail/memory.hpp"
#include "look_back.cuh"

#include <atomic>
#include <map>
#include <mutex>
#include <tuple>

namespace kerf::detail {

using stream_id = unsigned long long;
inline constexpr stream_id no_stream = ~stream_id{0};

/// While it lives, this thread may allocate although some stream is captured.
class beside_captures {
public:
  beside_captures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  beside_captures(const beside_captures &) = delete;
  ~beside_captures() { cudaThreadExchangeStreamCaptureMode(&mode_); }

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Cleared states, on the device that is current now.
template <class T> class state_set {
public:
  explicit state_set(std::size_t tiles) : tiles_(tiles) {
    const beside_captures allowed;
    const std::size_t bytes = tile_states<T>::bytes_for(tiles);
    memory_.reset(device_memory::allocate(bytes));
    cudaStream_t aside = nullptr;
    check(cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking),
          "clear a workspace");
    const cudaError_t queued =
        ::cudaMemsetAsync(memory_.get(), 0, bytes, aside);
    const cudaError_t done = cudaStreamSynchronize(aside);
    cudaStreamDestroy(aside);
    check(queued != cudaSuccess ? queued : done, "clear a workspace");
  }

  tile_states<T> states() const { return {memory_.get(), tiles_}; }

  /// Whether this is the first stream that has asked.
  bool serves(stream_id stream) {
    stream_id owner = no_stream;
    return owner_.compare_exchange_strong(owner, stream) || owner == stream;
  }

private:
  buffer<device_memory> memory_;
  std::size_t tiles_;
  std::atomic<stream_id> owner_{no_stream};
};

/// The sets that the runtime keeps. None is ever freed: a scan may still be
/// queued on it, and a reset may have taken its memory.
template <class T> class state_store {
public:
  static state_store &instance() {
    static auto *const only = new state_store;
    return *only;
  }

  /// Null once so many streams have come that keeping more would be a leak.
  const state_set<T> *for_stream(stream_id stream, std::size_t tiles) {
    constexpr std::size_t most_kept = 256;
    const std::tuple key(stream, size_for(tiles));
    const std::lock_guard<std::mutex> alone(streams_mutex_);
    if (const auto found = streams_.find(key); found != streams_.end())
      return &found->second;
    return streams_.size() == most_kept
               ? nullptr
               : &streams_.try_emplace(key, std::get<1>(key).second)
                      .first->second;
  }

  /// The set is spare again when the graph and all that was made of it are
  /// gone.
  const state_set<T> &for_graph(cudaGraph_t graph, std::size_t tiles) {
    loan *const lent = take_spare(size_for(tiles));
    cudaUserObject_t holder = nullptr;
    check(cudaUserObjectCreate(&holder, lent, give_back, 1,
                               cudaUserObjectNoDestructorSync),
          "give a graph its workspace");
    // A graph that cannot hold it leaves it lent for good.
    if (cudaGraphRetainUserObject(graph, holder, 1, cudaGraphUserObjectMove) !=
        cudaSuccess)
      static_cast<void>(cudaGetLastError());
    return lent->set;
  }

private:
  using size = std::pair<context_id, std::size_t>;
  struct loan {
    size has;
    state_set<T> set;
  };

  static size size_for(std::size_t tiles) {
    std::size_t rounded = lesser<std::size_t>(256, tile_states<T>::max_tiles);
    while (rounded < tiles)
      rounded = lesser(4 * rounded, tile_states<T>::max_tiles);
    return {current_context(), rounded};
  }

  loan *take_spare(size wanted) {
    std::unique_lock<std::mutex> alone(spares_mutex_);
    if (auto spare = spares_.extract(wanted))
      return spare.mapped();
    // CUDA's own thread calls give_back, and must not wait for a call of CUDA.
    alone.unlock();
    return new loan{wanted, state_set<T>(wanted.second)};
  }

  static void give_back(void *object) {
    auto *const lent = static_cast<loan *>(object);
    const std::lock_guard<std::mutex> alone(instance().spares_mutex_);
    instance().spares_.emplace(lent->has, lent);
  }

  std::mutex streams_mutex_;
  std::map<std::tuple<stream_id, size>, state_set<T>> streams_;
  std::mutex spares_mutex_;
  std::multimap<size, loan *> spares_;
};

/// The node that a capturing stream's next one will follow, if that is one.
inline cudaGraphNode_t last_node(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  const cudaGraphNode_t *nodes = nullptr;
  std::size_t count = 0;
#if CUDART_VERSION >= 13000
  const cudaGraphEdgeData *edges = nullptr;
  const cudaError_t code = cudaStreamGetCaptureInfo(
      stream, &capture, nullptr, nullptr, &nodes, &edges, &count);
#else
  const cudaError_t code = cudaStreamGetCaptureInfo(stream, &capture, nullptr,
                                                    nullptr, &nodes, &count);
#endif
  if (code != cudaSuccess)
    static_cast<void>(cudaGetLastError());
  return code == cudaSuccess && count == 1 ? nodes[0] : nullptr;
}

/// Calls start(states, early), which queues one scan of so many tiles on the
/// stream. `own` is the set that the caller has brought, if any. `early` says
/// whether an early start is likely to pay: in a graph, it costs time unless
/// the kernel before gives way, as a scan does.
template <class T, class Start>
void with_states(state_set<T> *own, cudaStream_t stream, std::size_t tiles,
                 const Start &start) {
  check_count(tiles, tile_states<T>::max_tiles, "too many tiles to scan");
  if (tiles == 1)
    return start(tile_states<T>(nullptr, 0), true);
  auto &store = state_store<T>::instance();
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &capture, nullptr, &graph),
        "use the stream");
  if (capture == cudaStreamCaptureStatusInvalidated)
    check(cudaErrorStreamCaptureInvalidated, "use the stream");
  if (capture == cudaStreamCaptureStatusActive) {
    thread_local cudaGraphNode_t last_scan = nullptr;
    start(store.for_graph(graph, tiles).states(),
          last_scan && last_scan == last_node(stream));
    last_scan = last_node(stream);
    return;
  }
  stream_id id = no_stream;
  check(cudaStreamGetId(stream, &id), "use the stream");
  if (const state_set<T> *set =
          own && own->serves(id) ? own : store.for_stream(id, tiles))
    return start(set->states(), true);

  const beside_captures allowed;
  const std::size_t bytes = tile_states<T>::bytes_for(tiles);
  void *memory = nullptr;
  check(::cudaMallocAsync(&memory, bytes, stream), "allocate a workspace");
  const auto release = [stream](void *used) { ::cudaFreeAsync(used, stream); };
  const std::unique_ptr<void, decltype(release)> held(memory, release);
  check(::cudaMemsetAsync(memory, 0, bytes, stream), "clear a workspace");
  start(tile_states<T>(memory, tiles), true);
}

} // namespace kerf::detail
