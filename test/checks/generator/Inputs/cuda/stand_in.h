// CUDA on one CPU thread, so that ASan and UBSan see kernels. It is as hostile
// as CUDA's rules allow: new memory holds junk, and queued work only runs when
// something waits for it.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 {
  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : x(X), y(Y), z(Z) {}
  unsigned x, y, z;
};
struct alignas(16) int4 {
  int x, y, z, w;
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace stand_in {

struct Stream;
struct Node;
struct Graph;

struct Shape {
  Shape(dim3 Grid, dim3 Block, size_t = 0, Stream *On = nullptr)
      : Grid(Grid), Block(Block), On(On) {}
  dim3 Grid, Block;
  Stream *On;
};

/// A kernel with its arguments.
struct Call {
  virtual ~Call() = default;
  virtual void run() const = 0;
  virtual Call *with(void **Arguments) const = 0;
};

template <class Kernel, class... Ts> Call *bind(Kernel Callee, Ts... Arguments);

template <class... Ts, class Kernel, size_t... Is>
Call *unpack(Kernel Callee, void **Arguments, std::index_sequence<Is...>) {
  return stand_in::bind(Callee, *static_cast<Ts *>(Arguments[Is])...);
}

template <class Kernel, class... Ts>
Call *bind(Kernel Callee, Ts... Arguments) {
  auto Run = [=] { Callee(Arguments...); };
  struct Bound : Call {
    Bound(Kernel Callee, decltype(Run) Body) : Callee(Callee), Body(Body) {}
    void run() const override { Body(); }
    Call *with(void **Others) const override {
      return unpack<Ts...>(Callee, Others, std::index_sequence_for<Ts...>());
    }
    Kernel Callee;
    decltype(Run) Body;
  };
  return new Bound(Callee, Run);
}

void enqueue(Shape Size, Call *Kernel);

/// What `kernel<<<shape>>>` is translated to.
template <class Kernel> struct Launch {
  Launch(Kernel Callee, Shape Size) : Callee(Callee), Size(Size) {}
  template <class... Ts> void operator()(Ts... Arguments) const {
    enqueue(Size, stand_in::bind(Callee, Arguments...));
  }
  Kernel Callee;
  Shape Size;
};

[[noreturn]] void fail(const char *Why);
bool inKernel();
unsigned lane();
/// Fills a `__shared__` variable with junk, once for each block.
void declareShared(void *Variable, size_t Bytes);
bool isThreadsOwn(const void *Address);
void exchange(void *Value, size_t Bytes, unsigned FromLane);

template <class T> T *notThreadsOwn(T *Address) {
  if (isThreadsOwn(Address))
    fail("this operation does not work on a thread's own memory");
  return Address;
}

void prepareHeap();
void *heapAllocate(size_t Bytes);
/// Takes any address within the block.
void heapFree(const void *Address);

} // namespace stand_in

void __syncthreads();
void __syncwarp(unsigned = ~0U);
inline void __threadfence() {}
inline bool __isGlobal(const void *Address) {
  return !stand_in::isThreadsOwn(Address);
}
void *__nv_aligned_device_malloc(size_t Bytes, size_t Alignment);

template <class T> T __ldg(const T *From) {
  return *stand_in::notThreadsOwn(From);
}

template <class T, class U> T atomicAdd(T *To, U Value) {
  const T Old = *stand_in::notThreadsOwn(To);
  *To = Old + static_cast<T>(Value);
  return Old;
}

template <class T> T __shfl_sync(unsigned, T Value, int FromLane) {
  stand_in::exchange(&Value, sizeof Value, FromLane);
  return Value;
}

template <class T>
T __shfl_up_sync(unsigned Mask, T Value, unsigned By, unsigned Width = 32) {
  const unsigned Lane = stand_in::lane();
  return __shfl_sync(Mask, Value, Lane % Width >= By ? Lane - By : Lane);
}

template <class T> T __shfl_xor_sync(unsigned Mask, T Value, int Bits) {
  return __shfl_sync(Mask, Value, stand_in::lane() ^ Bits);
}

/// The lanes that have come to a warp's barrier with this one.
unsigned __activemask();

inline bool __all_sync(unsigned Mask, bool Holds) {
  for (int Bit = 1; Bit != 32; Bit *= 2)
    Holds &= __shfl_xor_sync(Mask, Holds, Bit);
  return Holds;
}

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice
};
enum { cudaStreamNonBlocking = 1, cudaStreamCaptureModeGlobal };
using cudaStream_t = stand_in::Stream *;

cudaError_t cudaMalloc(void **Pointer, size_t Bytes);
cudaError_t cudaMallocHost(void **Pointer, size_t Bytes);
cudaError_t cudaFree(void *Pointer);
cudaError_t cudaFreeHost(void *Pointer);
cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                       cudaMemcpyKind Kind);
cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes,
                            cudaMemcpyKind Kind, cudaStream_t On = nullptr);
cudaError_t cudaMemset(void *To, int Byte, size_t Bytes);
cudaError_t cudaMemsetAsync(void *To, int Byte, size_t Bytes,
                            cudaStream_t On = nullptr);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Made, unsigned Flags);
cudaError_t cudaStreamSynchronize(cudaStream_t On);
cudaError_t cudaLaunchHostFunc(cudaStream_t On, void (*Function)(void *),
                               void *Data);
cudaError_t cudaDeviceSynchronize();

inline cudaError_t cudaGetLastError() { return cudaSuccess; }

inline cudaError_t cudaStreamCreate(cudaStream_t *Made) {
  return cudaStreamCreateWithFlags(Made, 0);
}

template <class T> cudaError_t cudaMalloc(T **Pointer, size_t Bytes) {
  return cudaMalloc(reinterpret_cast<void **>(Pointer), Bytes);
}

template <class T> cudaError_t cudaMallocHost(T **Pointer, size_t Bytes) {
  return cudaMallocHost(reinterpret_cast<void **>(Pointer), Bytes);
}

// These take no constant, which has no address on a device.
template <class T> cudaError_t cudaGetSymbolAddress(void **Address, T &Symbol) {
  *Address = &Symbol;
  return cudaSuccess;
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T &Symbol, const void *From, size_t Bytes) {
  return cudaMemcpy(&Symbol, From, Bytes, cudaMemcpyHostToDevice);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void *To, T &Symbol, size_t Bytes) {
  return cudaMemcpy(To, static_cast<void *>(&Symbol), Bytes,
                    cudaMemcpyDeviceToHost);
}

template <class... Ts>
cudaError_t cudaLaunchKernel(void (*Kernel)(Ts...), dim3 Grid, dim3 Block,
                             void **Arguments, size_t Shared = 0,
                             cudaStream_t On = nullptr) {
  stand_in::enqueue({Grid, Block, Shared, On},
                    stand_in::unpack<Ts...>(Kernel, Arguments,
                                            std::index_sequence_for<Ts...>()));
  return cudaSuccess;
}

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  cudaStream_t stream;
};

template <class... Ts, class... Us>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *How,
                               void (*Kernel)(Ts...), Us... Arguments) {
  stand_in::enqueue({How->gridDim, How->blockDim, 0, How->stream},
                    stand_in::bind(Kernel, Arguments...));
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, Kernel,
                                                          int, size_t) {
  *Blocks = 1;
  return cudaSuccess;
}

using cudaGraph_t = stand_in::Graph *;
using cudaGraphExec_t = stand_in::Graph *;
using cudaGraphNode_t = stand_in::Node *;
struct cudaKernelNodeParams {
  void **kernelParams;
};

cudaError_t cudaStreamBeginCapture(cudaStream_t On, int Mode);
cudaError_t cudaStreamEndCapture(cudaStream_t On, cudaGraph_t *Made);
cudaError_t cudaGraphGetNodes(cudaGraph_t Of, cudaGraphNode_t *Nodes,
                              size_t *Count);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t Of,
                                         const cudaKernelNodeParams *To);
cudaError_t cudaGraphLaunch(cudaGraphExec_t Work, cudaStream_t On);

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Made, cudaGraph_t Of) {
  *Made = Of;
  return cudaSuccess;
}

inline cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t,
                                                cudaKernelNodeParams *) {
  return cudaSuccess;
}

inline cudaError_t
cudaGraphExecKernelNodeSetParams(cudaGraphExec_t, cudaGraphNode_t Of,
                                 const cudaKernelNodeParams *To) {
  return cudaGraphKernelNodeSetParams(Of, To);
}

using cudaTextureObject_t = unsigned long long;
enum { cudaResourceTypeLinear };
struct cudaTextureDesc {};
struct cudaResourceDesc {
  int resType;
  struct {
    struct {
      void *devPtr;
      int desc;
      size_t sizeInBytes;
    } linear;
  } res;
};

template <class> int cudaCreateChannelDesc() { return 0; }

inline cudaError_t cudaCreateTextureObject(cudaTextureObject_t *Made,
                                           const cudaResourceDesc *Over,
                                           const cudaTextureDesc *,
                                           const void *) {
  *Made = reinterpret_cast<cudaTextureObject_t>(Over->res.linear.devPtr);
  return cudaSuccess;
}

template <class T> T tex1Dfetch(cudaTextureObject_t Texture, int Index) {
  return reinterpret_cast<const T *>(Texture)[Index];
}
