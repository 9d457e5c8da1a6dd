// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

// expected-remark@+1 {{'step' is always 1}}
__global__ void scale(float *x, int step) { x[threadIdx.x * step] *= 2; }

// expected-warning@+1 {{'step' is always 1}}
__global__ void sum(float *x, int step, int n) {
  for (int i = 1; i < n; ++i)
    x[blockIdx.x * n] += x[(blockIdx.x * n + i) * step];
}

// expected-remark@+1 {{'rounds' is always 500}}
__global__ void iterate(float *x, int rounds) {
  for (int i = 0; i < rounds; ++i)
    x[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x] + 1;
}

// expected-remark@+2 {{'pitch' is always 7}}
// expected-remark@+1 {{'passes' is always 4}}
__global__ void busy(float *x, int pitch, int passes, int n) {
  for (int pass = 0; pass < passes; ++pass)
    for (int i = 0; i < n; ++i)
      x[threadIdx.x] += sinf(x[i * pitch]);
}

int main(int argc, char **) {
  float *x;
  cudaMalloc(&x, 4096);
  scale<<<1, 64>>>(x, 1);
  sum<<<4, 1>>>(x, 1, argc);
  busy<<<1, 64>>>(x, 7, 4, argc);
  iterate<<<1, 64>>>(x, 500);
}
// FIXED: sum<1><<<
