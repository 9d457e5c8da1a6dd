// A workload for the heap that runs on either side, and notices any overlap.
#pragma once

#include <kerf/heap.hpp>

struct Block {
  std::uint32_t *words = nullptr;
  std::uint32_t count = 0;
  std::uint32_t pattern = 0;
};

struct Tally {
  unsigned long long operations = 0;
  unsigned long long nulls = 0;
  unsigned long long wrong = 0;
};

KERF_DETAIL_INLINE std::uint32_t scramble(std::uint64_t seed) {
  seed = (seed ^ (seed >> 31)) * 0x9E3779B97F4A7C15U + 1;
  seed = (seed ^ (seed >> 29)) * 0xBF58476D1CE4E5B9U;
  return static_cast<std::uint32_t>(seed >> 32);
}

/// Each power of two up to 2^`order` is as likely as another, and now and then
/// a block takes pages of its own.
KERF_DETAIL_INLINE std::uint32_t words_for(std::uint32_t random,
                                           unsigned order) {
  const unsigned chosen = random % 16384 == 0 ? 16 : random % (order + 1);
  return (random >> 14) % (1U << chosen) + 1;
}

/// Checks and frees the block if there is one, and else makes it.
template <class Handle>
KERF_DETAIL_INLINE void toggle(Handle heap, Block &block, std::uint32_t random,
                               unsigned order, Tally &tally) {
  ++tally.operations;
  if (block.words != nullptr) {
    for (std::uint32_t i = 0; i < block.count; ++i)
      tally.wrong += block.words[i] != block.pattern + i;
    heap.free(block.words);
    block = {};
    return;
  }
  block.count = words_for(random, order);
  block.pattern = scramble(random);
  const std::size_t alignment = block.pattern % 8 == 0 ? 256 : 16;
  block.words = static_cast<std::uint32_t *>(
      heap.allocate(block.count * sizeof(std::uint32_t), alignment));
  tally.nulls += block.words == nullptr;
  tally.wrong += !kerf::detail::is_aligned(block.words, alignment);
  for (std::uint32_t i = 0; block.words != nullptr && i < block.count; ++i)
    block.words[i] = block.pattern + i;
}
