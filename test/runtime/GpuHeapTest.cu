// The heap on a GPU. GpuLarge takes a minute; the rest suits compute-sanitizer.

#include "Gpu.h"
#include "Heaps.h"

#include <gtest/gtest.h>

#include <set>

namespace {

using Handle = kerf::heap_handle<>;
constexpr std::size_t page = kerf::heap_options<>::page_bytes;

__device__ unsigned thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

template <class AnyHandle>
__global__ void take(AnyHandle heap, void **blocks, std::size_t bytes) {
  blocks[thread_index()] = heap.allocate(bytes);
}
template <class AnyHandle>
__global__ void give_back(AnyHandle heap, void **blocks, unsigned mask) {
  heap.free(blocks[thread_index() & mask]);
}
__global__ void renew(Handle heap, void **blocks, std::size_t bytes,
                      int rounds) {
  void *&block = blocks[thread_index()];
  for (int round = 0; round < rounds && block != nullptr; ++round) {
    heap.free(block);
    block = heap.allocate(bytes);
  }
}
__global__ void take_from_either(Handle even, Handle odd, void **blocks) {
  blocks[thread_index()] = (thread_index() % 2 == 0 ? even : odd).allocate(32);
}

/// Each launch hands the blocks to other threads.
__global__ void work(Handle heap, Block *blocks, unsigned launch,
                     unsigned steps, unsigned order, Tally *total) {
  const unsigned count = gridDim.x * blockDim.x;
  Block &block = blocks[(thread_index() * 5 + launch * 977) % count];
  Tally tally;
  for (unsigned step = 0; step < steps; ++step)
    if (const std::uint32_t random = scramble(
            (std::uint64_t{launch} * steps + step) * count + thread_index());
        scramble(random) % 8 != 0)
      toggle(heap, block, random, order, tally);
  if (steps == 0 && block.words != nullptr)
    toggle(heap, block, 0, 0, tally);
  atomicAdd(&total->operations, tally.operations);
  atomicAdd(&total->nulls, tally.nulls);
  atomicAdd(&total->wrong, tally.wrong);
}

std::vector<void *> take_all(Handle heap, unsigned count, std::size_t bytes) {
  const DeviceArray<void *> blocks(count);
  take<<<count / std::min(count, 256U), std::min(count, 256U)>>>(
      heap, blocks.data(), bytes);
  return blocks.fetch();
}

void expect_sound(std::size_t bytes, unsigned threads, unsigned order,
                  unsigned long long operations) {
  const kerf::device_heap heap(bytes);
  const DeviceArray<Block> blocks{std::vector<Block>(threads)};
  const DeviceArray<Tally> total{std::vector<Tally>(1)};
  unsigned launch = 0;
  unsigned exhausted = 0;
  for (Tally before; before.operations < operations; ++launch) {
    // Every fourth launch asks for more than there is.
    work<<<threads / 256, 256>>>(heap.handle(), blocks.data(), launch, 16,
                                 order + (launch % 4 == 0 ? 3 : 0),
                                 total.data());
    const Tally after = total.fetch()[0];
    exhausted += after.nulls > before.nulls;
    before = after;
  }
  work<<<threads / 256, 256>>>(heap.handle(), blocks.data(), launch, 0, 0,
                               total.data());
  const Tally all = total.fetch()[0];
  std::printf("%llu operations, %llu nulls, in %u of %u launches\n",
              all.operations, all.nulls, exhausted, launch);
  EXPECT_EQ(all.wrong, 0U);
  EXPECT_GE(exhausted, launch / 4);
  EXPECT_EQ(heap.usage().blocks, 0U);
  EXPECT_NE(take_all(heap.handle(), 1, heap.capacity())[0], nullptr);
}

TEST(GpuHeap, HasStatedResultsAtTheEdges) {
  const kerf::device_heap heap(4 * page);
  EXPECT_EQ(take_all(heap.handle(), 1, 0)[0], nullptr);
  EXPECT_EQ(take_all(heap.handle(), 1, 4 * page + 1)[0], nullptr);
  const DeviceArray<void *> none(std::vector<void *>(1));
  give_back<<<1, 32>>>(heap.handle(), none.data(), 0);
  EXPECT_EQ(heap.usage().blocks, 0U);
}

TEST(GpuHeap, GivesNeighbouringLanesNeighbouringBlocks) {
  const kerf::device_heap heap(64 * page);
  const std::vector<void *> blocks = take_all(heap.handle(), 256, 48);
  for (std::size_t i = 0; i < blocks.size(); ++i)
    EXPECT_EQ(blocks[i],
              static_cast<char *>(blocks[i / 32 * 32]) + i % 32 * 48);
}

TEST(GpuHeap, ServesOneWarpFromTwoHeaps) {
  const kerf::device_heap even(page);
  const kerf::device_heap odd(page);
  const DeviceArray<void *> blocks(64);
  take_from_either<<<1, 64>>>(even.handle(), odd.handle(), blocks.data());
  const std::vector<void *> all = blocks.fetch();
  for (std::size_t i = 0; i < all.size(); ++i)
    EXPECT_TRUE((i % 2 == 0 ? even : odd).handle().contains(all[i]));
}

TEST(GpuHeap, HandsOutEveryLastBlockAndTakesEachBack) {
  const kerf::device_heap heap(512 * page);
  for (const std::size_t bytes : {1024UL, 4096UL, 16384UL, 512UL, page}) {
    const auto count = static_cast<unsigned>(heap.capacity() / bytes);
    const DeviceArray<void *> blocks(take_all(heap.handle(), count, bytes));
    EXPECT_EQ(take_all(heap.handle(), 256, bytes), std::vector<void *>(256));
    renew<<<count / 256, 256>>>(heap.handle(), blocks.data(), bytes, 4);
    const std::vector<void *> all = blocks.fetch();
    const std::set<void *> distinct(all.begin(), all.end());
    ASSERT_EQ(distinct.size(), count);
    ASSERT_EQ(distinct.count(nullptr), 0U);
    give_back<<<count / 256, 256>>>(heap.handle(), blocks.data(), ~0U);
  }
}

TEST(GpuHeap, ReportsTwoLanesThatFreeOneBlock) {
  const kerf::device_heap heap(page);
  const DeviceArray<void *> blocks(32);
  take<<<1, 32>>>(heap.handle(), blocks.data(), 64);
  EXPECT_NO_THROW(heap.check());
  give_back<<<1, 32>>>(heap.handle(), blocks.data(), 15);
  EXPECT_THROW(heap.check(), kerf::heap_error);
  EXPECT_EQ(heap.usage().blocks, 16U);
}

/// On the device, a quotient is made from a reciprocal.
struct FindsSlots {
  __device__ bool operator()(std::size_t i) const {
    using size_class = kerf::detail::heap::size_class<16>;
    const auto bytes = static_cast<unsigned>(i % size_class::largest + 1);
    const size_class size = size_class::of(bytes);
    const unsigned offset = i / size_class::largest * 16;
    return size.bytes() >= bytes &&
           (size.index == 0 || size_class{size.index - 1}.bytes() < bytes) &&
           size.slot_at(offset) == offset / size.bytes();
  }
};

TEST(GpuHeap, FindsEveryClassAndSlot) {
  EXPECT_TRUE(holds_everywhere(kerf::detail::heap::size_class<16>::largest *
                                   (page / 16 + 1),
                               FindsSlots()));
}

TEST(GpuHeap, StaysSoundAfterASecondFree) {
  const kerf::device_heap heap(page);
  const DeviceArray<void *> blocks(64);
  take<<<1, 64>>>(heap.handle(), blocks.data(), 1024);
  for (int again = 0; again < 2; ++again)
    give_back<<<1, 8>>>(heap.handle(), blocks.data(), 7);
  EXPECT_THROW(heap.check(), kerf::heap_error);
  take<<<1, 32>>>(heap.handle(), blocks.data(), 1024);
  const std::vector<void *> taken = blocks.fetch();
  EXPECT_EQ(std::count(taken.begin(), taken.end(), nullptr), 24);
}

TEST(GpuHeap, KeepsBlocksApartThroughExhaustion) {
  expect_sound(24 * page, 4096, 6, 400'000);
}

TEST(GpuLarge, HeapKeepsABillionOperationsApart) {
  expect_sound(1536 * page, 1U << 20, 6, 1'000'000'000);
}

} // namespace
