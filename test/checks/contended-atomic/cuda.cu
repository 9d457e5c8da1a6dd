// RUN: %check_kerf %s %t --checks=-*,kerf-contended-atomic

__global__ void floats(const float *__restrict__ in, float *sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    // expected-note@+1 {{the sum, in another order, may round differently}}
    atomicAdd(sum, in[i]); // expected-warning {{the threads of a warp all aim this atomic at one address}}
}
// UNSAFE: __device__ inline void atomicAddByWarp(
// UNSAFE: atomicAddByWarp(sum, in[i]);

__global__ void strides(const double *__restrict__ in, double *total, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(total, in[i]); // expected-warning {{each trip of the loop}}
}
// UNSAFE: atomicAddByWarp(total, thread_sum{{[0-9]*}});

__global__ void counts(const int *in, int *__restrict__ count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(count, in[i] > 0); // expected-warning {{the threads of a warp}}
}
// FIXED:      unsigned thread_sum{{[0-9]*}} = 0;
// FIXED:      += in[i] > 0;
// FIXED:      kernel_body();
// FIXED:      atomicAdd(count, block_sum);

__global__ void countsLate(const float *in, int *__restrict__ count, int n) {
  float v = 0;
  for (int k = 0; k < n; ++k)
    v += sinf(in[k] + threadIdx.x);
  atomicAdd(count, v > 0); // expected-remark {{the threads of a warp}}
}

__global__ void repeats(const int *__restrict__ in, int *rows, int n) {
  const int row = threadIdx.x;
  for (int k = 0; k < n; ++k)
    atomicAdd(&rows[row], in[k]); // expected-warning {{each trip of the loop aims this atomic at the same address}}
}
// FIXED:      unsigned [[SUM:thread_sum[0-9]*]] = 0;
// FIXED-NEXT: for (int k = 0; k < n; ++k)
// FIXED-NEXT:   [[SUM]] += in[k];
// FIXED-NEXT: if ([[SUM]] != 0)
// FIXED-NEXT:   atomicAdd(&rows[row], static_cast<int>([[SUM]]));

// The loop reads the element, so the sum cannot wait.
__global__ void watches(int *rows, int *seen, int n) {
  const int row = threadIdx.x;
  for (int k = 0; k < n; ++k) {
    atomicAdd(&rows[row], 1); // expected-remark {{each trip of the loop}}
    seen[k] = rows[row];
  }
}

// All threads of a block take the same entry of a list.
__global__ void gradients(const int *ids, double *out, int n) {
  for (int k = 0; k < n; ++k) {
    if (threadIdx.x * k % 7 > 5)
      continue;
    atomicAdd(&out[ids[k] * 3 + 1], 0.5 * threadIdx.x); // expected-warning {{the threads of a warp}}
  }
}
// UNSAFE: atomicAddByWarp(&out[ids[k] * 3 + 1], 0.5 * threadIdx.x);

__global__ void quiet(const int *in, int *bins, float *sum, int *slots) {
  __shared__ int total;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[in[i]], 1);
  atomicAdd(&total, 1);
  slots[atomicAdd(bins, 1)] = i;
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, 1.0f);
}

__global__ void seldom(const float *__restrict__ in, int *peaks, int *sums, int n) {
  for (int k = 0; k < n; ++k)
    if (in[k] > 1000)
      atomicAdd(&peaks[threadIdx.x], 1); // expected-remark {{each trip of the loop}}
  for (int k = 0; k < n; ++k) {
    float v = in[k];
    for (int step = 0; step < 100; ++step)
      v = sinf(v);
    atomicAdd(&sums[threadIdx.x], v > 0); // expected-remark {{each trip of the loop}}
  }
}
