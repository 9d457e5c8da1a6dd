// Runs one case on the allocator that -DADAPTER names, and prints a line of
// JSON. A process for each keeps one allocator's crash from the others.

#include ADAPTER

#include "../runtime/Device.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

using Handle = Allocator::Handle;
using Count = unsigned long long;

constexpr std::size_t gibibyte = std::size_t{1} << 30;
constexpr unsigned threads = 1U << 20;
constexpr unsigned block_size = 256;
constexpr unsigned churns = 8;
constexpr unsigned frame_bytes = 512;
constexpr unsigned most_frames = 4;

__device__ Count nulls;
__device__ Count handed_out;
__device__ Count overlaps;

__device__ unsigned scramble(Count seed) {
  seed = (seed ^ (seed >> 31)) * 0x9E3779B97F4A7C15U + 1;
  return static_cast<unsigned>(((seed ^ (seed >> 29)) * 0xBF58476D1CE4E5B9U) >>
                               32);
}

/// A size of 0 stands for any from 16 to 4096 bytes, each as likely.
__device__ unsigned size_for(unsigned bytes, Count seed) {
  return bytes != 0 ? bytes : 16 + scramble(seed) % 4081;
}

__device__ void *counted(void *block) {
  if (block == nullptr)
    atomicAdd(&nulls, 1);
  return block;
}

__global__ void take(Handle heap, void **blocks, unsigned bytes) {
  blocks[thread_index()] =
      counted(heap.allocate(size_for(bytes, thread_index())));
}

__global__ void give_back(Handle heap, void **blocks) {
  if (void *block = blocks[thread_index()])
    heap.free(block);
}

/// A thread frees the block of one that ran far from it, and from its
/// neighbours' too.
__global__ void give_back_shuffled(Handle heap, void **blocks) {
  unsigned other = thread_index();
  // Each step is a permutation.
  for (const unsigned odd : {0x9E3779B9U, 0x85EBCA6BU}) {
    other = other * odd % threads;
    other ^= other >> 10;
  }
  if (void *block = blocks[other])
    heap.free(block);
}

/// Fills each block with its owner's number, or counts the words that have lost
/// that.
__global__ void stamp(void **blocks, unsigned bytes, bool verifies) {
  auto *words = static_cast<unsigned *>(blocks[thread_index()]);
  const auto own = static_cast<unsigned>(thread_index());
  for (unsigned k = 0;
       words != nullptr && k < size_for(bytes, own) / sizeof own; k += 4)
    if (!verifies)
      words[k] = own;
    else if (words[k] != own)
      atomicAdd(&overlaps, 1);
}

__global__ void update(void **blocks, unsigned bytes) {
  auto *quads = static_cast<float4 *>(blocks[thread_index()]);
  for (unsigned k = 0; quads != nullptr && k < bytes / sizeof(float4); ++k)
    quads[k].x += 1;
}

__global__ void churn(Handle heap) {
  for (unsigned round = 0; round < churns; ++round)
    if (void *block = counted(heap.allocate(64))) {
      *static_cast<volatile unsigned *>(block) = round;
      heap.free(block);
    }
}

struct Frame {
  Frame *next;
  unsigned depth;
};

/// Each cell gains or loses a frame of particles.
__global__ void drift(Handle heap, void **cells, unsigned step) {
  auto *top = static_cast<Frame *>(cells[thread_index()]);
  if (top != nullptr &&
      (top->depth == most_frames ||
       scramble(Count{step} * threads + thread_index()) % 2 == 0)) {
    cells[thread_index()] = top->next;
    heap.free(top);
  } else if (auto *added =
                 static_cast<Frame *>(counted(heap.allocate(frame_bytes)))) {
    *added = {top, top != nullptr ? top->depth + 1 : 1};
    cells[thread_index()] = added;
  }
}

/// What is handed out after the first null does not count.
__global__ void exhaust(Handle heap, unsigned bytes) {
  volatile Count &refused = nulls;
  Count sum = 0;
  for (Count k = 0; refused == 0; ++k) {
    const unsigned size = size_for(bytes, k * threads + thread_index());
    if (counted(heap.allocate(size)) != nullptr && refused == 0)
      sum += size;
  }
  atomicAdd(&handed_out, sum);
}

Count read(const Count &symbol) {
  Count value = 0;
  check(cudaMemcpyFromSymbol(&value, symbol, sizeof value));
  return value;
}

double milliseconds(const std::function<void()> &work) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  check(cudaEventRecord(start));
  work();
  check(cudaEventRecord(end));
  await_device();
  float time = 0;
  check(cudaEventElapsedTime(&time, start, end));
  return time;
}

/// The first round, and the median of the next 15, or of those within a second.
/// `verify` runs on the heap as those rounds have left it.
void report(
    double operations, const std::function<void()> &round,
    const std::function<void()> &verify = [] {}) {
  const double first = milliseconds(round);
  std::vector<double> times;
  for (double spent = 0; times.size() < 15 && spent < 1e3;
       spent += times.back())
    times.push_back(milliseconds(round));
  std::sort(times.begin(), times.end());
  verify();
  std::printf(
      "{\"first\": %g, \"warm\": %g, \"nulls\": %llu, \"overlaps\": %llu}\n",
      operations / first / 1e3, operations / times[times.size() / 2] / 1e3,
      read(nulls), read(overlaps));
}

int main(int argc, char **argv) {
  if (argc != 3) {
    std::fputs(
        "usage: Heap (pairs|shuffled|write|churn|frames|share|null) BYTES\n",
        stderr);
    return 2;
  }
  const std::string what = argv[1];
  const unsigned bytes = std::stoul(argv[2]);
  const bool fills_up = what == "share" || what == "null";
  const std::size_t capacity = (fills_up ? 2 : 8) * gibibyte;
  const Buffer<void *> table(threads);
  void **blocks = table.data();
  check(cudaMemset(blocks, 0, threads * sizeof(void *)));
  Allocator allocator(capacity);
  const Handle heap = allocator.handle();

  // Loading the code is no part of the first round.
  cudaFuncAttributes loaded{};
  for (const void *kernel :
       {(void *)take, (void *)give_back, (void *)give_back_shuffled,
        (void *)update, (void *)churn, (void *)drift})
    check(cudaFuncGetAttributes(&loaded, kernel));
  constexpr unsigned grid = threads / block_size;
  update<<<grid, block_size>>>(blocks, 0);
  await_device();

  if (fills_up) {
    // What is in flight at the first null must be little.
    const bool is_large = bytes > 4096;
    const unsigned few = is_large ? 1 : grid / 64;
    const unsigned each = is_large ? 32 : block_size;
    exhaust<<<few, each>>>(heap, bytes);
    await_device();
  }
  const auto verify = [&] {
    take<<<grid, block_size>>>(heap, blocks, bytes);
    for (const bool verifies : {false, true})
      stamp<<<grid, block_size>>>(blocks, bytes, verifies);
  };
  if (what == "share") {
    std::printf("{\"share\": %g}\n",
                static_cast<double>(read(handed_out)) / capacity);
  } else if (what == "null") {
    report(threads, [&] { take<<<grid, block_size>>>(heap, blocks, bytes); });
  } else if (what == "churn") {
    report(
        double{threads} * churns, [&] { churn<<<grid, block_size>>>(heap); },
        verify);
  } else if (what == "frames") {
    unsigned step = 0;
    report(threads, [&] { drift<<<grid, block_size>>>(heap, blocks, step++); });
  } else {
    report(
        threads,
        [&] {
          take<<<grid, block_size>>>(heap, blocks, bytes);
          for (int pass = 0; what == "write" && pass < 4; ++pass)
            update<<<grid, block_size>>>(blocks, bytes);
          (what == "shuffled" ? give_back_shuffled
                              : give_back)<<<grid, block_size>>>(heap, blocks);
        },
        verify);
  }
}
