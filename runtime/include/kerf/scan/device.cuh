// The host's side of the device scan: its workspace, and its one launch.
#pragma once

#include "long.cuh"
#include "short.cuh"
#include "states.cuh"
#include <utility>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
static_assert(false, "kerf: the scan needs -arch=sm_60 or later");
#endif

namespace kerf {

/// In place of a size: one that the scan reads from device memory when it runs.
/// The launch is sized for `bound`, and a size beyond that fails as an
/// assertion does.
template <class Integer> struct device_size {
  static_assert(std::is_integral_v<Integer>, "kerf: a size is an integer");

  device_size(const Integer *location, std::size_t at_most)
      : size(location), bound(at_most) {}

  const Integer *size;
  std::size_t bound;
};

/// The first argument of a scan on this stream, for callers with no place for a
/// workspace.
struct kept_workspace {
  kept_workspace() = default;
  explicit kept_workspace(cudaStream_t on) : stream(on) {}

  cudaStream_t stream = nullptr;
};

namespace detail {

/// How the long kernel cuts an array up. Small tiles spread a short array over
/// the card, and large ones shorten the look-back. The steps were tuned on an
/// H200.
template <class T> struct tiling {
  static constexpr std::size_t most_small_tiles = 32;
  static constexpr std::size_t most_medium_tiles = 96;
  static constexpr std::size_t most_of_five = 500;

  unsigned packets;

  static constexpr tiling small() { return of_chunks(1); }
  static constexpr tiling medium() { return of_chunks(3); }
  static constexpr tiling large() { return of_chunks(9); }

  /// The largest odd number of packets that fits in so many chunks, or one.
  static constexpr tiling of_chunks(unsigned chunks) {
    const unsigned fit = chunks * sizeof(chunk) / sizeof(packet<T>);
    return {(greater(fit, 1U) - 1) | 1};
  }

  static constexpr tiling for_size(std::size_t n) {
    // A lone tile needs no look-back.
    if (small().tiles(n) > 1 && medium().tiles(n) == 1)
      return medium();
    if (small().tiles(n) <= most_small_tiles)
      return small();
    if (medium().tiles(n) <= most_medium_tiles)
      return medium();
    return of_chunks(5).tiles(n) <= most_of_five ? of_chunks(5) : large();
  }

  /// Enough for every size up to n, in either kernel.
  static constexpr std::size_t most_tiles(std::size_t n) {
    return greater(greater(large().tiles(n), short_tiling<T>::tiles_up_to(n)),
                   lesser(small().tiles(n), most_of_five));
  }

  constexpr std::size_t tile_size() const {
    return std::size_t{packets} * packet_items<T> * tile_threads<T>;
  }

  constexpr std::size_t tiles(std::size_t n) const {
    return greater<std::size_t>(divide_up(n, tile_size()), 1);
  }
};

/// Launches a kernel whose last parameter takes the states.
template <auto Kernel, class T, class... Arguments>
void launch_with_states(state_set<T> *own, cudaStream_t stream,
                        launch_shape shape, const Arguments &...arguments) {
  with_states(
      own, stream, shape.blocks, [&](tile_states<T> states, bool early) {
        shape.early = early && can_start_early<Kernel>(current_device());
        launch(Kernel, shape, gpu(stream), arguments..., states);
      });
}

/// `size` is a pointer to the size, or a nullptr_t if that is `bound`.
template <class T, class Job, class Size>
void launch_scan(state_set<T> *own, cudaStream_t stream, const Job &job,
                 Size size, std::size_t bound) {
  static_assert(std::is_same_v<T, typename Job::value_type>,
                "kerf: the workspace must be for the type of the output");
  static_assert(sizeof(T) <= 1024 && alignof(T) <= 128,
                "kerf: the device scan takes elements of at most 1024 bytes, "
                "aligned to at most 128");
  if (bound == 0 && std::is_null_pointer_v<Size> && !job.total)
    return;
  if constexpr (short_tiling<T>::is_possible && std::is_null_pointer_v<Size>)
    if (bound >= short_tiling<T>::shortest &&
        bound <= short_tiling<T>::longest) {
      const packet_span span(job, bound);
      const auto cut = short_tiling<T>::for_packets(span.packets);
      return launch_with_states<short_scan_kernel<Job>>(
          own, stream, {cut.tiles(span.packets), cut.threads}, job, span);
    }
  const auto cut = tiling<T>::for_size(bound);
  launch_with_states<scan_kernel<Job, Size>>(
      own, stream,
      {cut.tiles(bound), tile_threads<T>, cut.tile_size() * sizeof(T)}, job,
      size, bound, cut.packets);
}

template <class T> struct workspace_on_stream {
  state_set<T> *states;
  std::size_t capacity;
  int device;
  cudaStream_t stream;

  void admit(std::size_t n) const {
    check_count(n, capacity, "too many elements for the workspace");
    if (current_device() != device)
      throw std::invalid_argument("kerf: the workspace is not on this device");
  }
};

template <class T, class Job>
void scan(const workspace_on_stream<T> &where, const Job &job, std::size_t n) {
  where.admit(n);
  launch_scan(where.states, where.stream, job, nullptr, n);
}

template <class T, class Integer, class Job>
void scan(const workspace_on_stream<T> &where, const Job &job,
          device_size<Integer> n) {
  where.admit(n.bound);
  if (!n.size)
    throw std::invalid_argument("kerf: a device_size points to no size");
  launch_scan(where.states, where.stream, job, n.size, n.bound);
}

template <class Job>
void scan(kept_workspace where, const Job &job, std::size_t n) {
  launch_scan<typename Job::value_type>(nullptr, where.stream, job, nullptr,
                                        none_if_negative(n));
}

} // namespace detail

/// The device memory for scans of up to `capacity` elements of T, on the device
/// that is current now. It serves the first stream that it is used on; scans on
/// others, and captured ones, are given memory as for a kept_workspace.
template <class T> class scan_workspace {
public:
  /// Holds nothing, until one with memory is moved into it.
  scan_workspace() = default;

  explicit scan_workspace(std::size_t capacity) : capacity_(capacity) {
    const std::size_t tiles = detail::tiling<T>::most_tiles(capacity);
    detail::check_size<T>(capacity);
    detail::check_count(tiles, detail::tile_states<T>::max_tiles,
                        "too many tiles to scan");
    device_ = detail::current_device();
    states_ = std::make_unique<detail::state_set<T>>(tiles);
  }

  std::size_t capacity() const noexcept { return states_ ? capacity_ : 0; }

  /// The first argument of a scan that runs on this stream.
  detail::workspace_on_stream<T> on(cudaStream_t stream = nullptr) {
    if (!states_)
      throw std::invalid_argument("kerf: the workspace holds no memory");
    return {states_.get(), capacity_, device_, stream};
  }

  /// Waits for the stream, and throws if anything on it has failed.
  void check(cudaStream_t stream = nullptr) {
    detail::check(cudaStreamSynchronize(on(stream).stream), "finish a scan");
  }

private:
  std::unique_ptr<detail::state_set<T>> states_;
  std::size_t capacity_ = 0;
  int device_ = 0;
};

} // namespace kerf
