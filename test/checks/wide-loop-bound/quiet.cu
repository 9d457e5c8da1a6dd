// The rest of each buffer is observed, or the bound costs nothing.
// RUN: %check_kerf %s %t --checks=kerf-wide-loop-bound

constexpr int Capacity = 1024;
#define CLEARED(name)                                                          \
  __shared__ int name[Capacity];                                               \
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)                     \
    name[i] = 0;                                                               \
  __syncthreads()

__global__ void copiedOut(int *out, int n) {
  CLEARED(bins);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    bins[i] += out[i];
  __syncthreads();
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)
    out[i] = bins[i];
}

__global__ void treeReduction(int *out, int n) {
  CLEARED(partial);
  if (threadIdx.x < n)
    partial[threadIdx.x] += out[threadIdx.x];
  for (int half = Capacity / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  out[0] = partial[0];
}

__global__ void readsOnePast(int *out, int n, int extra) {
  CLEARED(offsets);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = offsets[i + extra] - offsets[i];
}

__global__ void readsLast(int *out, int n) {
  CLEARED(sums);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = sums[i] + sums[Capacity - 1];
}

__global__ void hashTable(int *out, int n) {
  CLEARED(table);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = table[i] + table[out[i] % Capacity];
}

__global__ void countGrows(int *out, int n) {
  CLEARED(queue);
  n += out[0];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = queue[i];
}

__global__ void countPerThread(int *out) {
  const int n = out[threadIdx.x];
  CLEARED(sums);
  for (int i = 0; i < n; ++i)
    out[threadIdx.x] += sums[i];
}

__global__ void escapes(int **out, int n) {
  CLEARED(sums);
  out[0] = sums;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[1][i] = sums[i];
}

__global__ void globalMemory(int *buffer, int *out, int n) {
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)
    buffer[i] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = buffer[i];
}

__global__ void inRegisters(float *out, int n) {
  float acc[8];
  for (int i = 0; i < 8; ++i)
    acc[i] = 0;
  for (int i = 0; i < n; ++i)
    out[i] = acc[i];
}

__global__ void unrolledWithGuard(float *out, int n) {
#pragma unroll
  for (int i = 0; i < 64; ++i)
    if (i < n)
      out[i] += 1;
}

__global__ void lastTile(float *out, const float *in, int n) {
  __shared__ float tile[256];
  for (int base = 0; base < n; base += 256) {
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
      tile[i] = base + i < n ? in[base + i] : 0;
    __syncthreads();
    for (int i = 0; i < min(256, n - base); ++i)
      out[threadIdx.x] += tile[i];
    __syncthreads();
  }
}

__global__ void barrierInLoop(float *out, int n) {
  for (int i = 0; i < Capacity; ++i) {
    if (i < n)
      out[i] += threadIdx.x;
    __syncthreads();
  }
}

__global__ void counterIsReadLater(int *out, int n) {
  __shared__ int sums[Capacity];
  int i;
  for (i = threadIdx.x; i < Capacity; i += blockDim.x)
    sums[i] = 0;
  __syncthreads();
  for (int j = 0; j < n; ++j)
    out[j] += sums[j] + i;
}

__global__ void readsWider(int *out, int n) {
  CLEARED(pairs);
  for (int j = 0; j < n; ++j)
    out[j] += reinterpret_cast<long *>(pairs)[j];
}
