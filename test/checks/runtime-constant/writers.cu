// Every writer counts, through any alias. None of these values is constant.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

#include <cstdio>
#include <cstring>
#include <iostream>
#include <utility>
#include <vector>

#define KERNEL(name) \
  __global__ void name(int *out, int d) { out[threadIdx.x] = threadIdx.x / d; }
KERNEL(throughPointer) KERNEL(throughReference) KERNEL(scanned) KERNEL(streamed)
KERNEL(inLoop) KERNEL(swapped) KERNEL(byLambda) KERNEL(underOption)
KERNEL(throughKernelPointer) KERNEL(fromVector) KERNEL(throughUnion)

__constant__ int launchedFirst = 4;
__global__ void readsEarly(int *out) { out[threadIdx.x] = threadIdx.x / launchedFirst; }

__constant__ int setSometimes = 4;
__global__ void readsPerhaps(int *out) { out[threadIdx.x] = threadIdx.x / setSometimes; }

__device__ int setOnDevice = 4;
__global__ void sets(int value) { setOnDevice = value; }
__global__ void readsDevice(int *out) { out[threadIdx.x] = threadIdx.x / setOnDevice; }

__device__ int setByAddress = 4;
__global__ void readsAliased(int *out) { out[threadIdx.x] = threadIdx.x / setByAddress; }

__device__ int counted = 1;
__global__ void counts(int *out) {
  atomicAdd(&counted, 1);
  out[threadIdx.x] = threadIdx.x / counted;
}

struct Settings {
  int width = 8;
  int height = 8;
};
__global__ void readsLoaded(int *out, Settings s) { out[threadIdx.x] = threadIdx.x / s.width; }
__global__ void readsCopied(int *out, Settings s) { out[threadIdx.x] = threadIdx.x / s.height; }

static void doubleIt(int &value) { value *= 2; }

int main(int argc, char **argv) {
  int *out;
  cudaMalloc(&out, 4096);

  int a = 4, *alias = &a;
  *alias = argc;
  throughPointer<<<1, 64>>>(out, a);

  int b = 4;
  doubleIt(b);
  throughReference<<<1, 64>>>(out, b);

  int c = 4;
  std::sscanf(argv[0], "%d", &c);
  scanned<<<1, 64>>>(out, c);

  int d = 4;
  std::cin >> d;
  streamed<<<1, 64>>>(out, d);

  for (int e = 4; e < 64; e *= 2)
    inLoop<<<1, 64>>>(out, e);

  int f = 4, g = 5;
  std::swap(f, g);
  swapped<<<1, 64>>>(out, f);

  int h = 4;
  [&] { h = argc; }();
  byLambda<<<1, 64>>>(out, h);

  int i = 4;
  if (argc > 1)
    i = 8;
  underOption<<<1, 64>>>(out, i);

  throughKernelPointer<<<1, 64>>>(out, 4);
  const std::vector<void (*)(int *, int)> kernels{throughKernelPointer};
  kernels[0]<<<1, 64>>>(out, 5);

  for (int size : std::vector<int>{4, 8})
    fromVector<<<1, 64>>>(out, size);

  union {
    int whole;
    char bytes[4];
  } u{4};
  u.bytes[0] = argc;
  throughUnion<<<1, 64>>>(out, u.whole);

  const int eight = 8;
  readsEarly<<<1, 64>>>(out);
  cudaMemcpyToSymbol(launchedFirst, &eight, sizeof eight);
  readsEarly<<<1, 64>>>(out);

  if (argc > 1)
    cudaMemcpyToSymbol(setSometimes, &eight, sizeof eight);
  readsPerhaps<<<1, 64>>>(out);

  sets<<<1, 1>>>(argc);
  readsDevice<<<1, 64>>>(out);

  void *address;
  cudaGetSymbolAddress(&address, setByAddress);
  cudaMemcpy(address, &argc, sizeof argc, cudaMemcpyHostToDevice);
  readsAliased<<<1, 64>>>(out);

  counts<<<1, 64>>>(out);

  Settings loaded;
  if (std::fread(&loaded, sizeof loaded, 1, stdin) != 1)
    return 1;
  readsLoaded<<<1, 64>>>(out, loaded);

  Settings copied;
  std::memcpy(&copied, argv[0], sizeof copied);
  readsCopied<<<1, 64>>>(out, copied);
}
