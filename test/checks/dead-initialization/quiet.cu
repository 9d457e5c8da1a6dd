// Each of these clears is needed.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization
#include <algorithm>
#include <cstdio>

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name) __global__ void name(int *out, const int *in, int n)
#define AFTER_CLEAR(name)                                                      \
  void run_##name(int *out, const int *in, int n) {                            \
    cudaMemset(out, 0, n * sizeof(int));                                       \
    name<<<(n + 255) / 256, 256>>>(out, in, n);                                \
  }

KERNEL(accumulates) { if (INDEX < n) out[INDEX] += in[INDEX]; }
AFTER_CLEAR(accumulates)
KERNEL(addsAtomically) { if (INDEX < n) atomicAdd(&out[INDEX], 1); }
AFTER_CLEAR(addsAtomically)
KERNEL(sometimes) { if (INDEX < n && in[INDEX] > 0) out[INDEX] = 1; }
AFTER_CLEAR(sometimes)
KERNEL(scatters) { if (INDEX < n) out[in[INDEX]] = 1; }
AFTER_CLEAR(scatters)
KERNEL(skipsLast) { if (INDEX < n - 1) out[INDEX] = 1; }
AFTER_CLEAR(skipsLast)
KERNEL(skipsFirst) { if (INDEX > 0 && INDEX < n) out[INDEX] = 1; }
AFTER_CLEAR(skipsFirst)
KERNEL(everyOther) { if (2 * INDEX < n) out[2 * INDEX] = 1; }
AFTER_CLEAR(everyOther)
KERNEL(readsNeighbour) { if (INDEX < n) out[INDEX] = out[(INDEX + 1) % n]; }
AFTER_CLEAR(readsNeighbour)
KERNEL(oneThreadOfBlock) { if (threadIdx.x == 0 && INDEX < n) out[INDEX] = 1; }
AFTER_CLEAR(oneThreadOfBlock)
KERNEL(leavesDeepDown) {
  if (INDEX >= n)
    return;
  if (in[INDEX] > 0) {
    if (in[INDEX] > 5)
      return;
  }
  out[INDEX] = 1;
}
AFTER_CLEAR(leavesDeepDown)
KERNEL(breaksOff) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = 1;
    if (in[i])
      break;
  }
}
AFTER_CLEAR(breaksOff)
KERNEL(skipsSome) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    if (in[i] > 0) {
      if (in[i] > 5)
        continue;
    }
    out[i] = 1;
  }
}
AFTER_CLEAR(skipsSome)
KERNEL(stepsTooFar) {
  for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = 1;
}
AFTER_CLEAR(stepsTooFar)
KERNEL(inNoTrip) {
  for (int k = 0; k < in[0]; ++k)
    if (INDEX < n)
      out[INDEX] = k;
}
AFTER_CLEAR(inNoTrip)

KERNEL(all) { if (INDEX < n) out[INDEX] = INDEX; }
void roundsDown(int *out, int n) {
  cudaMemset(out, 0, n * sizeof(int));
  all<<<n / 256, 256>>>(out, nullptr, n);
}
void tooFewThreads(int *out) {
  cudaMemset(out, 0, 1024 * sizeof(int));
  all<<<2, 256>>>(out, nullptr, 1024);
}
void onlyAPart(int *out, int n, int used) {
  cudaMemset(out, 0, n * sizeof(int));
  all<<<(used + 255) / 256, 256>>>(out, nullptr, used);
}
void notAlwaysLaunched(int *out, int n, bool wanted) {
  cudaMemset(out, 0, n * sizeof(int));
  if (wanted)
    all<<<(n + 255) / 256, 256>>>(out, nullptr, n);
}
void inspect(const int *);
void shownFirst(int *out, int n) {
  cudaMemset(out, 0, n * sizeof(int));
  inspect(out);
  all<<<(n + 255) / 256, 256>>>(out, nullptr, n);
}
void readByLambda(int *steps, int n) {
  int *out;
  cudaMallocManaged(&out, n * sizeof(int));
  cudaMemset(out, 0, n * sizeof(int));
  std::for_each(steps, steps + n, [=](int &step) { step = out[0]; });
  all<<<(n + 255) / 256, 256>>>(out, nullptr, n);
}
void readByGraph(int *out, int n, cudaGraphExec_t graph) {
  cudaMemset(out, 0, n * sizeof(int));
  cudaGraphLaunch(graph, nullptr);
  cudaMemset(out, 0, n * sizeof(int));
}
void keptByLibrary(int n) {
  int *out;
  cudaMallocManaged(&out, n * sizeof(int));
  setvbuf(stdout, (char *)out, _IOFBF, n);
  cudaMemset(out, 0, n * sizeof(int));
  fflush(stdout);
  all<<<(n + 255) / 256, 256>>>(out, nullptr, n);
}

struct Pair {
  int first, second;
};
__global__ void oneField(Pair *out) { out[threadIdx.x].first = threadIdx.x; }
void halfOfEach(Pair *out) {
  cudaMemset(out, 0, 64 * sizeof(Pair));
  oneField<<<1, 64>>>(out);
}

__global__ void padded(const float *in, float *out, int n) {
  __shared__ float tile[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    tile[i] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    tile[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

// The helper also serves a kernel that counts.
__device__ void wipe(int *p) {
  for (int i = threadIdx.x; i < 128; i += blockDim.x)
    p[i] = 0;
}
__global__ void overwrites(int *out) {
  __shared__ int s[128];
  wipe(s);
  __syncthreads();
  for (int i = threadIdx.x; i < 128; i += blockDim.x)
    s[i] = i;
  __syncthreads();
  *out = s[5];
}
__global__ void counts(int *out) {
  __shared__ int s[128];
  wipe(s);
  __syncthreads();
  atomicAdd(&s[*out], 1);
  __syncthreads();
  *out = s[5];
}
