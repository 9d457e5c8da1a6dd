// The host's side of a heap: its memory, and what is done between kernels.
#pragma once

#include "../detail/memory.hpp"
#include "handle.hpp"

#ifdef __CUDACC__
#include "../detail/cuda_api.hpp"
#endif

#include <cstdio>
#include <cstring>
#include <sstream>
#include <vector>

namespace kerf {

struct heap_usage {
  std::size_t blocks = 0;
  /// Those of the blocks, as they were rounded up.
  std::size_t bytes = 0;
  /// Those of the pages that hold any block.
  std::size_t bytes_in_pages = 0;
  /// The largest block that whole empty pages could give.
  std::size_t largest_run = 0;
};

class heap_error : public std::logic_error {
public:
  heap_error(heap_misuse what, std::uintptr_t address)
      : std::logic_error(describe(what, address)), misuse_(what),
        address_(address) {}

  heap_misuse misuse() const noexcept { return misuse_; }
  std::uintptr_t address() const noexcept { return address_; }

private:
  static std::string describe(heap_misuse what, std::uintptr_t address) {
    std::ostringstream text;
    text << "kerf: 0x" << std::hex << address << ' '
         << detail::heap::describe(what);
    return text.str();
  }

  heap_misuse misuse_;
  std::uintptr_t address_;
};

namespace detail::heap {

class global;

/// How the host reaches a heap's tables, once no thread uses them.
template <class Memory> struct tables {
  static void clear(void *to, std::size_t bytes) { std::memset(to, 0, bytes); }
  static void fetch(void *to, const void *from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
  }
};

#ifdef __CUDACC__
struct device_tables {
  static void clear(void *to, std::size_t bytes) {
    check(cudaDeviceSynchronize(), "wait for the heap's users");
    check(::cudaMemset(to, 0, bytes), "empty a heap");
    check(cudaDeviceSynchronize(), "empty a heap");
  }
  static void fetch(void *to, const void *from, std::size_t bytes) {
    check(cudaDeviceSynchronize(), "wait for the heap's users");
    check(::cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "read a heap");
  }
};
template <> struct tables<device_memory> : device_tables {};
template <> struct tables<managed_memory> : device_tables {};
#endif

} // namespace detail::heap

/// No thread may use the heap during reset(), usage() and check(). In a GPU's
/// memory, they wait for the device first.
template <class Memory, class Options = heap_options<>> class heap {
public:
  using handle_type = heap_handle<Options>;

  /// Room for `bytes`, rounded up to whole pages. The tables come on top.
  explicit heap(std::size_t bytes) : heap(bytes, nullptr) {}

  heap(heap &&) noexcept = default;
  heap &operator=(heap &&other) noexcept {
    if (this != &other)
      report();
    memory_ = std::move(other.memory_);
    handle_ = other.handle_;
    is_reported_ = other.is_reported_;
    return *this;
  }
  ~heap() { report(); }

  handle_type handle() const { return handle_; }
  std::size_t capacity() const { return handle_.capacity(); }

  /// Frees every block, and runs no destructor.
  void reset() {
    report();
    clear();
  }

  heap_usage usage() const {
    using detail::heap::page_state;
    const auto &arena = handle_.arena_;
    std::vector<typename handle_type::arena_type::page_record> records(
        arena.pages);
    tables::fetch(records.data(), arena.records(),
                  records.size() * sizeof records[0]);
    heap_usage found;
    std::size_t run = 0;
    for (const auto &record : records) {
      const page_state state{record.state};
      const bool is_empty = arena.is_empty(state);
      run = is_empty ? run + arena.page_bytes : 0;
      found.largest_run = detail::greater(found.largest_run, run);
      found.bytes_in_pages += is_empty ? 0 : arena.page_bytes;
      if (const std::uint32_t slots = arena.slots_of(state.kind())) {
        found.blocks += state.live(slots);
        found.bytes += state.live(slots) *
                       typename handle_type::size_class{state.kind()}.bytes();
      } else {
        found.blocks +=
            detail::heap::count_bits(static_cast<std::uint32_t>(record.edges));
        found.bytes +=
            detail::heap::count_bits(state.freed()) * handle_type::part_bytes;
      }
    }
    return found;
  }

  /// Throws for the first misuse since the last reset. If it is not called,
  /// that is printed when the heap is reset or destroyed.
  void check() const {
    static_assert(Options::checked, "kerf: this needs heap_options<true>");
    detail::heap::control shared{};
    tables::fetch(&shared, handle_.arena_.shared, sizeof shared);
    is_reported_ = shared.misused != 0;
    if (shared.misused != 0)
      throw heap_error(static_cast<heap_misuse>(shared.misuse), shared.misused);
  }

private:
  friend class detail::heap::global;
  using tables = detail::heap::tables<Memory>;

  /// With `pages`, which is aligned to a page, only the tables are allocated.
  heap(std::size_t bytes, char *pages) {
    constexpr std::size_t page = Options::page_bytes;
    detail::check_count(bytes, handle_type::arena_type::most_pages * page,
                        "too large a heap");
    auto &arena = handle_.arena_;
    arena = arena.shaped_for(static_cast<std::uint32_t>(
        detail::greater<std::size_t>(detail::divide_up(bytes, page), 1)));
    const std::size_t own = pages ? 0 : capacity();
    std::size_t space = own + arena.table_bytes() + page;
    memory_.reset(Memory::allocate(space));
    void *first = memory_.get();
    std::align(page, space - page, first, space);
    arena.memory = pages ? pages : static_cast<char *>(first);
    arena.shared = reinterpret_cast<detail::heap::control *>(
        static_cast<char *>(first) + own);
    clear();
  }

  void clear() {
    tables::clear(handle_.arena_.shared, handle_.arena_.table_bytes());
    is_reported_ = false;
  }

  void report() const noexcept {
    if constexpr (Options::checked)
      try {
        if (memory_ && !is_reported_)
          check();
      } catch (const heap_error &error) {
        std::fprintf(stderr, "%s\n", error.what());
      } catch (...) { // NOLINT(bugprone-empty-catch): the device is gone, and
                      // its record with it.
      }
  }

  detail::buffer<Memory> memory_;
  handle_type handle_{};
  mutable bool is_reported_ = false;
};

} // namespace kerf
