// How the tiles of one launch learn what precedes them: the decoupled look-back
// of Merrill and Garland, with no clearing between launches and no fences.
//
// Progress. A block does not take its tile from blockIdx, but draws a ticket
// once it runs. So each earlier tile belongs to a block that is running or
// done, and that block publishes its own sum before it waits for anything.
//
// Ordering. All that passes between blocks is in 64-bit words, each of which
// holds 32 bits of a value and a tag: the launch's epoch, and the kind of
// value. They are only accessed by relaxed atomics of device scope. In the PTX
// memory model those are morally strong, so none races and none tears. A launch
// writes each tag at most once to a word, so words with equal, current tags are
// parts of one value, in whatever order they became visible. No other memory is
// read on the strength of a tag, so there is nothing to release or acquire.
// states.cuh sees to it that launches with the same states follow each other.
//
// Epochs. The epoch shares a word with the ticket counter. The block that draws
// the last ticket knows that all others have drawn theirs, and sets the word
// for the next launch. The host takes no part, so a graph can be replayed.
//
// Wrapping. A state that outlived a whole cycle of epochs would look current.
// So each launch blanks one state that it does not use, in rotation. There are
// at most half as many states as epochs, so each has two turns in a cycle, and
// one of them falls strictly between a write and the return of its epoch.
#pragma once

#include "warp.cuh"

#include <cuda/atomic>

namespace kerf::detail {

struct ticket {
  unsigned tile;
  unsigned epoch;
};

/// All that fits a tag. A test lowers it for a type of its own, to see a wrap.
template <class T> inline constexpr unsigned epoch_bits = 30;

/// A handle to device memory, which must be zero before its first use.
template <class T> class tile_states {
  using word = unsigned long long;
  static constexpr unsigned epochs = 1U << epoch_bits<T>;
  // States that lie close together queue behind each other's readers.
  static constexpr unsigned state_words = divide_up(words<T>::count, 8) * 8;
  // Keeps the counter's traffic off the cache lines of the states.
  static constexpr unsigned header_words = 32;

public:
  static constexpr std::size_t max_tiles = epochs / 2;

  static constexpr std::size_t bytes_for(std::size_t tiles) {
    return (header_words + tiles * state_words) * sizeof(word);
  }

  tile_states(void *memory, std::size_t tiles)
      : memory_(static_cast<word *>(memory)),
        tiles_(static_cast<unsigned>(tiles)) {}

  __device__ ticket draw() const {
    const word drawn = atomic(0).fetch_add(1, relaxed);
    return {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32)};
  }

  /// For one thread of the block that drew the launch's last ticket.
  __device__ void close(ticket last) const {
    atomic(0).store(word{(last.epoch + 1) % epochs} << 32, relaxed);
    if (const unsigned turn = last.epoch % tiles_; turn > last.tile)
      store(turn, blank, words<T>());
  }

  /// Publishes a tile's sum, and returns the fold of all before the tile. For
  /// a block's first warp. Only the first lane's `sum` counts.
  template <class Op>
  __device__ prefix<T> exchange(ticket mine, const prefix<T> &init,
                                const T &sum, const Op &op) const {
    const bool leader = threadIdx.x == 0;
    prefix<T> before = init;
    if (mine.tile != 0) {
      if (leader)
        store(mine.tile, tag(mine, own_sum), words<T>(sum));
      before = look_back(mine, op);
    }
    if (leader)
      store(mine.tile, tag(mine, running_sum), words<T>(before.then(sum, op)));
    return before;
  }

private:
  enum kind : unsigned { blank, own_sum, running_sum };
  static constexpr auto relaxed = ::cuda::memory_order_relaxed;

  __device__ static unsigned tag(ticket now, kind what) {
    return now.epoch << 2 | what;
  }

  __device__ auto atomic(std::size_t index) const {
    __builtin_assume(__isGlobal(memory_));
    return ::cuda::atomic_ref<word, ::cuda::thread_scope_device>(
        memory_[index]);
  }

  __device__ auto part(unsigned tile, unsigned i) const {
    return atomic(header_words + std::size_t{tile} * state_words + i);
  }

  __device__ void store(unsigned tile, unsigned with_tag,
                        const words<T> &value) const {
    for (unsigned i = 0; i < words<T>::count; ++i)
      part(tile, i).store(word{with_tag} << 32 | value.word[i], relaxed);
  }

  /// A state that is stale or half written reads as blank.
  __device__ kind load(unsigned tile, ticket now, words<T> &value) const {
    bool own = true;
    bool running = true;
    for (unsigned i = 0; i < words<T>::count; ++i) {
      const word seen = part(tile, i).load(relaxed);
      value.word[i] = static_cast<unsigned>(seen);
      own &= seen >> 32 == tag(now, own_sum);
      running &= seen >> 32 == tag(now, running_sum);
    }
    return running ? running_sum : own ? own_sum : blank;
  }

  /// Reads a warp's worth of states at a time, the nearest in the first lane,
  /// back to the nearest running sum. The first tile always has one.
  template <class Op> __device__ T look_back(ticket mine, const Op &op) const {
    const lane_group lanes{whole_warp, 0, warp_size, threadIdx.x};
    const auto reversed = [&](const T &a, const T &b) { return op(b, a); };
    prefix<T> nearer;
    for (unsigned end = mine.tile;; end -= warp_size) {
      const unsigned tile = end - lesser(end, lanes.rank + 1);
      words<T> value;
      unsigned stops = 0;
      unsigned last = 0;
      kind seen = blank;
      do {
        seen = load(tile, mine, value);
        stops = __ballot_sync(whole_warp, seen == running_sum);
        last = stops ? __ffs(static_cast<int>(stops)) - 1 : warp_size - 1;
      } while (__any_sync(whole_warp, seen == blank && lanes.rank <= last));
      // Lanes beyond the stop may hold no value, so they borrow one.
      const T real = lanes.from(lesser(lanes.rank, last), value.value());
      const T window = scan_lanes(lanes, real, reversed).through;
      nearer = nearer.then(lanes.from(last, window), reversed);
      if (stops)
        return nearer.value();
    }
  }

  word *memory_;
  unsigned tiles_;
};

} // namespace kerf::detail
