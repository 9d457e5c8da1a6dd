#include "Gpu.h"

#include <kerf/global_heap.hpp>
#include <kerf/scan.hpp>

#include <algorithm>
#include <gtest/gtest.h>
#include <thread>

namespace {

struct Mortal {
  __device__ ~Mortal() { atomicAdd(deaths, 1); }
  int *deaths;
};

struct Wide {
  __device__ virtual ~Wide() {}
  char room[100000];
};
struct Base {
  __device__ virtual ~Base() {}
};
struct Derived : Wide, Base {
  Mortal part;
};
struct alignas(256) Aligned {
  char first;
};

/// Far more in all than the heap has, so that a leak ends in null.
__global__ void live_and_die(int *counts) {
  for (int round = 0; round < 40; ++round) {
    auto *whole = new (kerf::on_heap) Derived;
    auto *many = new (kerf::on_heap) Mortal[1 + threadIdx.x * 500];
    auto *aligned = new (kerf::on_heap) Aligned[3];
    if (!whole || !many || reinterpret_cast<std::uintptr_t>(aligned) % 256 != 0)
      return;
    whole->part.deaths = counts;
    for (unsigned i = 0; i <= threadIdx.x * 500; ++i)
      many[i].deaths = counts + 1;
    kerf::heap_delete(static_cast<Base *>(whole));
    kerf::heap_delete_array(many);
    kerf::heap_delete_array(aligned);
  }
}

__global__ void beyond_the_heap(int *nulls) {
  void *block = nullptr;
  nulls[0] = kerf::heap_cuda_malloc(&block, std::size_t{1} << 40) ==
             cudaErrorMemoryAllocation;
  nulls[1] = new (kerf::on_heap) Mortal[std::size_t{1} << 40] == nullptr;
}

template <class Kernel>
std::pair<int, int> counts_of(Kernel kernel, bool prepares = true) {
  int *counts = nullptr;
  cudaMallocManaged(&counts, 2 * sizeof(int));
  counts[0] = counts[1] = 0;
  if (prepares)
    kerf::prepare_heap();
  kernel<<<1, 32>>>(counts);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  const std::pair found(counts[0], counts[1]);
  cudaFree(counts);
  return found;
}

TEST(GpuGlobalHeap, DestroysAndFreesWholeObjects) {
  EXPECT_EQ(counts_of(live_and_die),
            std::pair(40 * 32, 40 * (32 + 500 * 31 * 32 / 2)));
}

TEST(GpuGlobalHeap, YieldsNullWithoutRoom) {
  EXPECT_EQ(counts_of(beyond_the_heap), std::pair(1, 1));
}

TEST(GpuGlobalHeap, NeedsNoPreparation) {
  cudaDeviceReset();
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
  // Once a kernel has used CUDA's heap, the context stays with that.
  for (const bool prepares : {false, true})
    EXPECT_EQ(counts_of(live_and_die, prepares),
              std::pair(40 * 32, 40 * (32 + 500 * 31 * 32 / 2)));
  cudaDeviceReset();
}

/// Counts the mebibytes that can be had, of kerf's heap or of CUDA's.
template <bool OfKerf> __global__ void fill_up(int *counts) {
  while (threadIdx.x == 0 &&
         (OfKerf ? kerf::heap_malloc(1 << 20) : malloc(1 << 20)) != nullptr)
    ++counts[0];
}

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

TEST(GpuGlobalHeap, FollowsItsLimitAndTakesNoMore) {
  cudaDeviceReset();
  ASSERT_EQ(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 30), cudaSuccess);
  const int of_cuda = counts_of(fill_up<false>, false).first;
  EXPECT_GT(of_cuda, 512);

  cudaDeviceReset();
  kerf::prepare_heap();
  const std::size_t before = free_memory();
  ASSERT_EQ(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 30), cudaSuccess);
  EXPECT_GE(counts_of(fill_up<true>).first, of_cuda);
  EXPECT_LT((before - free_memory()) >> 20, 1100U);
  cudaDeviceReset();
}

__global__ void free_twice(int *counts) {
  if (threadIdx.x != 0)
    return;
  void *const kept = kerf::heap_malloc(64), *const freed =
                                                kerf::heap_malloc(64);
  kerf::heap_free(freed);
  kerf::heap_free(freed);
  kerf::heap_free(counts);
  for (int i = 0; i < 100; ++i)
    counts[0] += kerf::heap_malloc(64) == kept;
}

TEST(GpuGlobalHeap, ReportsABadFreeAndStaysSound) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(counts_of(free_twice).first, 0);
  const std::string said = testing::internal::GetCapturedStdout();
  EXPECT_NE(said.find("was freed twice"), std::string::npos) << said;
  EXPECT_NE(said.find("is no block of this heap"), std::string::npos) << said;
}

int last_of_ones(int n) {
  int *ones = nullptr;
  cudaMallocManaged(&ones, n * sizeof(int));
  std::fill_n(ones, n, 1);
  kerf::inclusive_scan_n(kerf::kept_workspace(), ones, -1, ones);
  kerf::inclusive_scan_n(kerf::kept_workspace(), ones, n, ones);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  const int last = ones[n - 1];
  cudaFree(ones);
  return last;
}

TEST(GpuKeptWorkspace, GrowsAndServesANewThread) {
  EXPECT_EQ(last_of_ones(100), 100);
  EXPECT_EQ(last_of_ones(5 << 20), 5 << 20);
  std::thread([] { EXPECT_EQ(last_of_ones(70000), 70000); }).join();
}

TEST(GpuKeptWorkspace, AndTheHeapOutliveAReset) {
  for (int life = 0; life < 2; ++life) {
    EXPECT_EQ(last_of_ones(1 << 20), 1 << 20);
    EXPECT_EQ(counts_of(live_and_die).first, 40 * 32);
    cudaDeviceReset();
  }
}

} // namespace
