// RUN: %check_kerf %s %t --checks=kerf-oversized-launch

constexpr int Capacity = 1 << 20;

__global__ void push(float *x, int live) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= live) // expected-note 2 {{the others leave at this test}}
    return;
  x[i] += 1;
}
__global__ void counted(float *x, const int *count) {
  if (blockIdx.x < *count)
    x[blockIdx.x * 64 + threadIdx.x] = 0;
}
__global__ void strides(float *x, int live) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < live;
       i += gridDim.x * blockDim.x)
    x[i] += 1;
}
__global__ void pads(float *x, int live) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < live)
    x[i] += 1;
  else
    x[i] = 0;
}

void launch(float *x, int live, const int *count, int most, int blocks) {
  // expected-remark@+2 {{kernel 'push' is launched with 4096 blocks, but does nothing from 'live' on}}
  // expected-note@+1 {{size the launch by the count}}
  push<<<Capacity / 256, 256>>>(x, live);
  push<<<Capacity / 256, 256>>>(x, 100); // expected-remark {{4096 blocks}}
  // expected-remark@+2 {{is launched for a capacity, but does nothing from '*count' on}}
  // expected-note@+1 {{let them stride up to the count}}
  counted<<<most, 64>>>(x, count);

  push<<<(live + 255) / 256, 256>>>(x, live);
  push<<<blocks, 256>>>(x, live);
  push<<<Capacity / 256, 256>>>(x, Capacity);
  push<<<1, 256>>>(x, live);
  strides<<<1024, 256>>>(x, live);
  pads<<<Capacity / 256, 256>>>(x, live);
}
