// The heap on the threads of a CPU. This is built with ThreadSanitizer.

#include "Heaps.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <thread>

namespace {

constexpr std::size_t page = kerf::heap_options<>::page_bytes;
using Guarded = kerf::heap_options<true, page, true>;

template <class Work> void in_threads(unsigned count, const Work &work) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (unsigned i = 0; i < count; ++i)
    threads.emplace_back(work, i);
  for (std::thread &thread : threads)
    thread.join();
}

std::vector<void *> drain(kerf::heap_handle<> heap, std::size_t bytes) {
  std::vector<void *> blocks;
  while (void *block = heap.allocate(bytes))
    blocks.push_back(block);
  return blocks;
}

template <class Heap> kerf::heap_misuse misuse_of(const Heap &heap) {
  try {
    heap.check();
  } catch (const kerf::heap_error &error) {
    return error.misuse();
  }
  return kerf::heap_misuse::none;
}

template <std::uint32_t PageShift> void expect_least_classes() {
  using size_class = kerf::detail::heap::size_class<PageShift>;
  for (std::uint32_t bytes = 1; bytes <= size_class::largest; ++bytes) {
    const size_class size = size_class::of(bytes);
    ASSERT_LT(size.index, size_class::count);
    ASSERT_GE(size.bytes(), bytes);
    ASSERT_TRUE(size.index == 0 || size_class{size.index - 1}.bytes() < bytes ||
                size_class{size.index - 1}.bytes() == size.bytes());
  }
}

TEST(Heap, RoundsEverySizeToTheLeastClassThatHoldsIt) {
  expect_least_classes<10>();
  expect_least_classes<11>();
  expect_least_classes<13>();
  expect_least_classes<16>();
}

TEST(Heap, HandsOutMostOfItsMemoryAtEverySize) {
  // One byte more than a block's room is the worst case of the next size.
  for (std::size_t bytes = 97; bytes < 8 * page;) {
    kerf::host_heap heap(bytes < 4096 ? page : 400 * page);
    const std::size_t count = drain(heap.handle(), bytes).size();
    ASSERT_GE(count * bytes * 100, heap.capacity() * 85) << bytes;
    bytes = (heap.usage().bytes / count) + 1;
  }
}

TEST(Heap, HasStatedResultsAtTheEdges) {
  const kerf::host_heap heap((4 * page) - 1);
  const kerf::heap_handle<> blocks = heap.handle();
  EXPECT_EQ(heap.capacity(), 4 * page);
  EXPECT_EQ(blocks.allocate(0), nullptr);
  EXPECT_EQ(blocks.allocate((4 * page) + 1), nullptr);
  EXPECT_EQ(blocks.allocate(SIZE_MAX, 4096), nullptr);
  EXPECT_EQ(blocks.allocate(16, 2 * page), nullptr);
  blocks.free(nullptr);
  EXPECT_EQ(heap.usage().blocks, 0U);
  EXPECT_NE(blocks.allocate(4 * page), nullptr);
  EXPECT_EQ(blocks.allocate(1), nullptr);
  EXPECT_THROW(kerf::host_heap{SIZE_MAX}, std::length_error);
}

TEST(Heap, AlignsAsAsked) {
  const kerf::host_heap heap(256 * page);
  for (std::size_t alignment = 1; alignment <= page; alignment *= 2)
    for (const std::size_t bytes : {1, 48, 1, 700, 700, 40000}) {
      const void *block = heap.handle().allocate(bytes, alignment);
      ASSERT_NE(block, nullptr);
      EXPECT_TRUE(kerf::detail::is_aligned(
          block, std::max<std::size_t>(alignment, 16)));
    }
}

TEST(Heap, ReusesASlotAtOnceAndAPageForAnyClass) {
  const kerf::host_heap heap(20 * page);
  const kerf::heap_handle<> blocks = heap.handle();
  void *first = blocks.allocate(64);
  blocks.free(first);
  EXPECT_EQ(blocks.allocate(64), first);
  blocks.free(first);

  for (const std::size_t bytes :
       {256UL, 4096UL, 80UL, 40960UL, page, 2 * page, 20 * page}) {
    const std::vector<void *> all = drain(blocks, bytes);
    EXPECT_EQ(all.size(),
              bytes < page / 2 ? page / bytes * 20 : 20 * page / bytes);
    EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
    blocks.free(all[all.size() / 3]);
    EXPECT_EQ(drain(blocks, bytes), std::vector{all[all.size() / 3]});
    for (void *block : all)
      blocks.free(block);
  }
}

TEST(Heap, FindsTheOnlyRun) {
  const kerf::host_heap heap(40 * page);
  const std::vector<void *> pages = drain(heap.handle(), page);
  for (const std::size_t freed : {3, 4, 14, 15, 16, 30})
    heap.handle().free(pages[freed]);
  EXPECT_EQ(heap.usage().largest_run, 3 * page);
  EXPECT_EQ(heap.handle().allocate(4 * page), nullptr);
  EXPECT_EQ(heap.handle().allocate(3 * page), pages[16]);
}

TEST(Heap, CountsItsUseAndResets) {
  kerf::host_heap heap(8 * page);
  heap.handle().allocate(100);
  heap.handle().allocate(page + 1);
  const kerf::heap_usage used = heap.usage();
  EXPECT_EQ(used.blocks, 2U);
  EXPECT_EQ(used.bytes, 112 + page + (page / 32));
  EXPECT_EQ(used.bytes_in_pages, 3 * page);
  heap.reset();
  EXPECT_NE(heap.handle().allocate(8 * page), nullptr);
}

TEST(Heap, ReportsMisuseAndStaysWhole) {
  kerf::host_heap heap(8 * page);
  const auto blocks = heap.handle();
  for (const std::size_t bytes : {48UL, 2 * page}) {
    for (const std::size_t offset : {0UL, 16UL, 100 * page}) {
      heap.reset();
      auto *block = static_cast<char *>(blocks.allocate(bytes));
      blocks.allocate(bytes);
      blocks.free(offset == 0 ? block : nullptr);
      EXPECT_EQ(misuse_of(heap), kerf::heap_misuse::none);
      blocks.free(offset < page ? static_cast<void *>(block + offset) : &heap);
      EXPECT_EQ(misuse_of(heap), offset == 0
                                     ? kerf::heap_misuse::double_free
                                     : kerf::heap_misuse::foreign_pointer);
      EXPECT_EQ(heap.usage().blocks, offset == 0 ? 1U : 2U);
    }
  }
}

TEST(Heap, PrintsAMisuseThatNobodyAskedAbout) {
  testing::internal::CaptureStderr();
  {
    const kerf::host_heap heap(page);
    void *block = heap.handle().allocate(8);
    heap.handle().free(block);
    heap.handle().free(block);
  }
  EXPECT_NE(testing::internal::GetCapturedStderr().find("was freed twice"),
            std::string::npos);
}

TEST(Heap, GuardsNoticeOneByteTooMany) {
  kerf::heap<kerf::host_memory, Guarded> heap(8 * page);
  for (const std::size_t bytes :
       {1UL, 64UL, 1000UL, page / 2, page, (2 * page) - 3})
    for (const std::size_t beyond : {0, 1}) {
      heap.reset();
      void *block = heap.handle().allocate(bytes);
      std::memset(block, 0, bytes + beyond);
      heap.handle().free(block);
      EXPECT_EQ(misuse_of(heap),
                beyond ? kerf::heap_misuse::overrun : kerf::heap_misuse::none);
      EXPECT_EQ(heap.usage().blocks, 0U);
    }
  EXPECT_EQ(heap.handle().allocate(8 * page), nullptr);
  const kerf::pool<std::array<char, 64>, kerf::host_memory, Guarded> pool(2000);
  for (int i = 0; i < 2000; ++i)
    ASSERT_NE(pool.handle().allocate(), nullptr);
}

TEST(Heap, PoolHoldsWhatItPromises) {
  struct alignas(64) Frame {
    int id;
    float values[300];
  };
  const kerf::host_pool<Frame> pool(100);
  EXPECT_GE(pool.capacity(), 100U);
  std::vector<Frame *> frames;
  while (Frame *frame = pool.handle().create())
    frames.push_back(frame);
  EXPECT_EQ(frames.size(), pool.capacity());
  EXPECT_TRUE(kerf::detail::is_aligned(frames.back(), 64));
  for (Frame *frame : frames)
    pool.handle().destroy(frame);
  EXPECT_EQ(pool.usage().bytes_in_pages, 0U);
}

// Any thread may come to free any block, and the heap is often full.
TEST(Heap, KeepsBlocksApartThroughExhaustion) {
  const kerf::heap<kerf::host_memory, kerf::heap_options<false, 1024>> heap(
      96 * 1024);
  std::vector<Block> blocks(2048);
  std::vector<std::mutex> locks(blocks.size());
  std::vector<Tally> tallies(6);
  in_threads(tallies.size(), [&](unsigned thread) {
    for (std::uint64_t step = 0; step < 40000; ++step) {
      const std::uint32_t random = scramble(step * tallies.size() + thread);
      const std::size_t chosen = scramble(random) % blocks.size();
      const std::lock_guard held(locks[chosen]);
      toggle(heap.handle(), blocks[chosen], random, 9, tallies[thread]);
    }
  });
  for (Block &block : blocks)
    if (block.words != nullptr)
      toggle(heap.handle(), block, 0, 0, tallies[0]);
  for (const Tally &tally : tallies) {
    EXPECT_EQ(tally.wrong, 0U);
    EXPECT_GT(tally.nulls, 0U);
  }
  EXPECT_NE(heap.handle().allocate(heap.capacity()), nullptr);
}

// With no lock of the test's own, only the heap orders one owner's writes
// before the next one's. Of a full heap's blocks, one in `spacing` is replaced
// over and over, and the others stay.
void expect_no_refusal(std::size_t bytes, std::size_t spacing) {
  const kerf::host_heap heap(512 * bytes);
  std::vector<void *> all = drain(heap.handle(), bytes);
  std::sort(all.begin(), all.end());
  const std::size_t moving = all.size() / spacing;
  std::atomic<unsigned> nulls{0};
  constexpr unsigned threads = 8;
  in_threads(threads, [&](unsigned thread) {
    for (std::uint64_t step = 0; step < 20000; ++step) {
      void *&block =
          all[((scramble(step) % (moving / threads) * threads) + thread) *
              spacing];
      heap.handle().free(block);
      block = heap.handle().allocate(bytes);
      if (block == nullptr)
        nulls.fetch_add(1, std::memory_order_relaxed);
      else
        *static_cast<unsigned *>(block) = thread;
    }
  });
  EXPECT_EQ(nulls, 0U);
}

TEST(Heap, NeverRefusesWhatWasJustFreed) {
  expect_no_refusal(2048, 1);
  expect_no_refusal(page / 2, 1);
}

// Two holes side by side would be one row, and a block of this length may be
// put in its middle.
TEST(Heap, FindsEveryHoleForABlockThatCrossesPages) {
  expect_no_refusal(page * 5 / 8, 2);
}

TEST(Heap, PoolOfLargeObjectsLosesNoRoom) {
  using Large = std::array<char, 100000>;
  const kerf::host_pool<Large> pool(48);
  std::atomic<unsigned> nulls{0};
  in_threads(6, [&](unsigned thread) {
    Large *held[8] = {};
    for (std::uint64_t step = 0; step < 20000; ++step) {
      Large *&object = held[scramble((step * 6) + thread) % 8];
      pool.handle().free(object);
      object = pool.handle().allocate();
      nulls.fetch_add(object == nullptr ? 1 : 0, std::memory_order_relaxed);
    }
  });
  EXPECT_EQ(nulls, 0U);
}

} // namespace
