// Runs the threads of a kernel as coroutines, and gives them their memory.

#include "kernels.h"

#include <map>
#include <set>
#include <sys/mman.h>
#include <ucontext.h>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace stand_in {
namespace {

constexpr size_t MostThreads = 1024, StackBytes = 128 << 10, WarpSize = 32;
/// Ahead of each block of kerf's heap, so that ASan objects to a plain free.
constexpr size_t HeapHeader = 32;

enum class State { New, Ready, AtWarpBarrier, AtBlockBarrier, Done };

constexpr unsigned TallestGrid = 65535;

struct Thread {
  State Is;
  ucontext_t Context;
  unsigned long long Offered;
  bool AsksForMask;
};

char *const Stacks = static_cast<char *>(
    mmap(nullptr, MostThreads *StackBytes, PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
Thread Threads[MostThreads];
unsigned Count, Current;
ucontext_t Scheduler;
const Call *Running;
std::set<void *> Shared;
bool IsHeapPrepared;
std::map<const char *, size_t, std::greater<>> HeapBlocks;

void select(unsigned Index) {
  Current = Index;
  threadIdx = {Index % blockDim.x, Index / blockDim.x % blockDim.y,
               Index / blockDim.x / blockDim.y};
}

/// A thread that ends hands its stack to the next, which spares a switch.
void runThreads() {
  for (;; select(Current + 1)) {
    Running->run();
    Threads[Current].Is = State::Done;
    if (Current + 1 == Count || Threads[Current + 1].Is != State::New)
      return;
  }
}

void resume(unsigned Index) {
  ucontext_t &Context = Threads[Index].Context;
  if (Threads[Index].Is == State::New) {
    getcontext(&Context);
    Context.uc_stack = {Stacks + Index * StackBytes, 0, StackBytes};
    Context.uc_link = &Scheduler;
    makecontext(&Context, runThreads, 0);
  }
  select(Index);
  swapcontext(&Scheduler, &Context);
}

void waitAt(State Barrier) {
  Threads[Current].Is = Barrier;
  swapcontext(&Threads[Current].Context, &Scheduler);
}

bool release(State Barrier) {
  bool Any = false;
  for (unsigned Index = 0; Index != Count; ++Index)
    if (Threads[Index].Is == Barrier) {
      Threads[Index].Is = State::Ready;
      Any = true;
    }
  return Any;
}

void runBlock() {
  Shared.clear();
  for (unsigned Index = 0; Index != Count; ++Index)
    Threads[Index].Is = State::New;
  do {
    for (unsigned Index = 0; Index != Count; ++Index)
      if (Threads[Index].Is <= State::Ready)
        resume(Index);
  } while (release(State::AtWarpBarrier) || release(State::AtBlockBarrier));
}

} // namespace

void runKernel(const Shape &Size, const Call &Kernel) {
  gridDim = Size.Grid;
  blockDim = Size.Block;
  Count = blockDim.x * blockDim.y * blockDim.z;
  if (Count == 0 || Count > MostThreads || gridDim.x == 0 || gridDim.y > TallestGrid || gridDim.z > TallestGrid)
    fail("the launch has no valid size");
  Running = &Kernel;
  for (unsigned Z = 0; Z != gridDim.z; ++Z)
    for (unsigned Y = 0; Y != gridDim.y; ++Y)
      for (unsigned X = 0; X != gridDim.x; ++X) {
        blockIdx = {X, Y, Z};
        runBlock();
      }
  Running = nullptr;
}

void fail(const char *Why) {
  std::fprintf(stderr, "error: %s\n", Why);
  std::_Exit(EXIT_FAILURE);
}

bool inKernel() { return Running; }

unsigned lane() { return Current % WarpSize; }

void declareShared(void *Variable, size_t Bytes) {
  if (Shared.insert(Variable).second)
    std::memset(Variable, Junk, Bytes);
}

bool isThreadsOwn(const void *Address) {
  return Address >= Stacks && Address < Stacks + MostThreads * StackBytes;
}

void exchange(void *Value, size_t Bytes, unsigned FromLane) {
  std::memcpy(&Threads[Current].Offered, Value, Bytes);
  __syncwarp();
  const unsigned From = Current - lane() + FromLane % WarpSize;
  if (From < Count && Threads[From].Is != State::Done)
    std::memcpy(Value, &Threads[From].Offered, Bytes);
  else
    std::memset(Value, Junk, Bytes);
  __syncwarp();
}

void prepareHeap() { IsHeapPrepared = true; }

void *heapAllocate(size_t Bytes) {
  if (!IsHeapPrepared)
    fail("kerf's heap was not prepared");
  char *Block = static_cast<char *>(std::malloc(HeapHeader + Bytes));
  return const_cast<char *>(
      HeapBlocks.emplace(Block + HeapHeader, Bytes).first->first);
}

void heapFree(const void *Address) {
  const auto *Byte = static_cast<const char *>(Address);
  const auto Block = HeapBlocks.lower_bound(Byte);
  if (Block == HeapBlocks.end() || Byte > Block->first + Block->second)
    fail("kerf's heap got a block that is not its own");
  std::free(const_cast<char *>(Block->first) - HeapHeader);
  HeapBlocks.erase(Block);
}

} // namespace stand_in

using namespace stand_in;

void __syncthreads() { waitAt(State::AtBlockBarrier); }

void __syncwarp(unsigned) { waitAt(State::AtWarpBarrier); }

unsigned __activemask() {
  Threads[Current].AsksForMask = true;
  __syncwarp();
  unsigned Mask = 0;
  for (unsigned Lane = 0, First = Current - lane(); Lane != WarpSize && First + Lane != Count; ++Lane)
    Mask |= static_cast<unsigned>(Threads[First + Lane].AsksForMask) << Lane;
  __syncwarp();
  Threads[Current].AsksForMask = false;
  return Mask;
}

void *__nv_aligned_device_malloc(size_t Bytes, size_t Alignment) {
  void *Block = nullptr;
  return posix_memalign(&Block, Alignment, Bytes) == 0 ? Block : nullptr;
}
