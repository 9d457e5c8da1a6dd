// The host's side of the device scan: its workspace, and its one launch.
#pragma once

#include "../detail/memory.hpp"
#include "tile.cuh"

#include <utility>

namespace kerf {

/// In place of a size: one that the scan reads from device memory when it runs.
/// The launch is sized for `bound`.
template <class Integer> struct device_size {
  static_assert(std::is_integral_v<Integer>, "kerf: a size is an integer");

  device_size(const Integer *location, std::size_t at_most)
      : size(location), bound(at_most) {}

  const Integer *size;
  std::size_t bound;
};

namespace detail {

/// How an array is cut up. Small tiles spread a short array over the card, and
/// large ones shorten the look-back. The steps were tuned on an H100.
template <class T> struct tiling {
  static constexpr std::size_t most_small_tiles = 32;
  static constexpr std::size_t most_medium_tiles = 192;

  unsigned packets;

  static constexpr tiling small() { return of_chunks(1); }
  static constexpr tiling medium() { return of_chunks(3); }
  static constexpr tiling large() { return of_chunks(7); }

  /// The largest odd number of packets that fits in so many chunks, or one.
  static constexpr tiling of_chunks(unsigned chunks) {
    const unsigned fit = chunks * sizeof(chunk) / sizeof(packet<T>);
    return {(greater(fit, 1U) - 1) | 1};
  }

  static constexpr tiling for_size(std::size_t n) {
    if (small().tiles(n) <= most_small_tiles)
      return small();
    return medium().tiles(n) <= most_medium_tiles ? medium() : large();
  }

  /// Enough for every size up to n.
  static constexpr std::size_t most_tiles(std::size_t n) {
    return greater(large().tiles(n),
                   lesser(small().tiles(n), most_medium_tiles));
  }

  constexpr std::size_t tile_size() const {
    return std::size_t{packets} * packet_items<T> * tile_threads<T>;
  }

  constexpr std::size_t tiles(std::size_t n) const {
    return greater<std::size_t>(divide_up(n, tile_size()), 1);
  }
};

template <class T> struct workspace_on_stream {
  tile_states<T> states;
  std::size_t capacity;
  int device;
  gpu where;
};

template <class T, class Integer, class Job>
void scan(const workspace_on_stream<T> &workspace, const Job &job,
          device_size<Integer> n) {
  static_assert(std::is_same_v<T, typename Job::value_type>,
                "kerf: the workspace must be for the type of the output");
  check_count(n.bound, workspace.capacity,
              "too many elements for the workspace");
  if (current_device() != workspace.device)
    throw std::invalid_argument("kerf: the workspace is not on this device");
  if (n.bound == 0 && !n.size && !job.total)
    return;
  constexpr auto kernel = scan_kernel<Job, Integer>;
  const auto cut = tiling<T>::for_size(n.bound);
  launch(kernel,
         {cut.tiles(n.bound), tile_threads<T>, cut.tile_size() * sizeof(T),
          can_start_early<kernel>(workspace.device)},
         workspace.where, job, n.size, n.bound, cut.packets, workspace.states);
}

template <class T, class Job>
void scan(const workspace_on_stream<T> &workspace, const Job &job,
          std::size_t n) {
  scan(workspace, job, device_size<std::size_t>(nullptr, n));
}

} // namespace detail

/// The device memory for scans of up to `capacity` elements of T, on the device
/// that is current now. Scans that share a workspace must not overlap in time.
template <class T> class scan_workspace {
  static_assert(sizeof(T) <= 1024 && alignof(T) <= 128,
                "kerf: the device scan takes elements of at most 1024 bytes, "
                "aligned to at most 128");
  using states = detail::tile_states<T>;

public:
  /// Holds nothing, until one with memory is moved into it.
  scan_workspace() = default;

  explicit scan_workspace(std::size_t capacity)
      : capacity_(capacity), tiles_(detail::tiling<T>::most_tiles(capacity)) {
    detail::check_size<T>(capacity);
    detail::check_count(tiles_, states::max_tiles, "too many tiles to scan");
    device_ = detail::current_device();
    memory_.reset(device_memory::allocate(states::bytes_for(tiles_)));
    clear(memory_.get(), states::bytes_for(tiles_), cudaStreamPerThread);
  }

  std::size_t capacity() const noexcept { return memory_ ? capacity_ : 0; }

  /// The first argument of a scan that runs on this stream.
  detail::workspace_on_stream<T> on(cudaStream_t stream = nullptr) {
    return {handle(), capacity_, device_, gpu(stream)};
  }

  /// Waits for the stream. Throws std::length_error if, since the last check, a
  /// scan did nothing because its device_size was beyond its bound.
  void check(cudaStream_t stream = nullptr) {
    auto *const slot = handle().refused_size();
    unsigned long long refused = 0;
    detail::check(::cudaMemcpyAsync(&refused, slot, sizeof refused,
                                    cudaMemcpyDeviceToHost, stream),
                  "read the workspace");
    detail::check(cudaStreamSynchronize(stream), "finish a scan");
    if (refused == 0)
      return;
    clear(slot, sizeof refused, stream);
    throw std::length_error(
        "kerf: a scan was skipped: its size on the device, " +
        std::to_string(static_cast<long long>(refused)) +
        ", was out of bounds");
  }

private:
  states handle() const {
    if (!memory_)
      throw std::invalid_argument("kerf: the workspace holds no memory");
    return {memory_.get(), tiles_};
  }

  static void clear(void *memory, std::size_t bytes, cudaStream_t stream) {
    detail::check(::cudaMemsetAsync(memory, 0, bytes, stream),
                  "clear the workspace");
    detail::check(cudaStreamSynchronize(stream), "clear the workspace");
  }

  detail::buffer<device_memory> memory_;
  std::size_t capacity_ = 0;
  std::size_t tiles_ = 0;
  int device_ = 0;
};

} // namespace kerf
