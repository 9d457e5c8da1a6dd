// Which uses of a constant parameter are worth a warning.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

#include <cstdio>

// expected-warning@+1 {{'width' is always 48, but reaches kernel 'divisor' at run time, as a divisor}}
__global__ void divisor(int *out, int width) {
  out[threadIdx.x] = threadIdx.x / width; // expected-note {{it is a divisor here}}
}
// FIXED:      template <int width>
// FIXED-NEXT: __global__ void divisor(int *out) {

// expected-warning@+1 {{as a modulus}}
__global__ void modulus(int *out, unsigned period) { out[threadIdx.x] = threadIdx.x % period; }

// expected-warning@+1 {{as a trip count}}
__global__ void trips(float *out, int rounds) {
  for (int i = 0; i < rounds; ++i)
    out[threadIdx.x] = out[threadIdx.x] * out[threadIdx.x] + 1;
}

// expected-warning@+1 {{as an index stride}}
__global__ void stride(float *out, int pitch) { out[blockIdx.x * pitch + threadIdx.x] = 1; }

// expected-warning@+1 {{'damped' is always true, but reaches kernel 'branch' at run time, as a condition in a loop}}
__global__ void branch(float *out, int n, bool damped) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    if (damped)
      out[i] *= 0.5f;
}

// expected-warning@+1 {{as the subscript of a local array}}
__global__ void subscript(float *out, int axis) {
  float v[3] = {out[0], out[1], out[2]};
  v[axis] += 1;
  out[threadIdx.x] = v[0] * v[1] * v[2];
}

__global__ void factor(float *out, float gain, int offset) { out[threadIdx.x + offset] *= gain; }

__global__ void guard(float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

__global__ void gridStride(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 0;
}

__global__ void branchOnce(float *out, bool negate) {
  if (negate)
    out[threadIdx.x] = -out[threadIdx.x];
}

__global__ void onlyPrinted(int width) {
  if (threadIdx.x == 0)
    printf("%d\n", 1000 / width);
}

__constant__ const int Folded = 12;
__device__ int rowOf(int i, int width) { return i / width; }
__global__ void nvccFolds(int *out) {
  const int local = 7;
  int neverChanged = 5;
  out[threadIdx.x] = threadIdx.x / Folded + threadIdx.x % local +
                     threadIdx.x / neverChanged + rowOf(threadIdx.x, 9);
}

__global__ void twoValues(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }
__global__ void fromInput(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }
__global__ void neverLaunched(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }

int main(int argc, char **) {
  int *ints;
  float *reals;
  cudaMalloc(&ints, 4096);
  cudaMalloc(&reals, 4096);
  divisor<<<1, 64>>>(ints, 48); // expected-note {{'width' gets the value 48 here}}
  // FIXED: divisor<48><<<1, 64>>>(ints);
  modulus<<<1, 64>>>(ints, 7);
  trips<<<1, 64>>>(reals, 4);
  stride<<<4, 64>>>(reals, 96);
  branch<<<1, 64>>>(reals, argc, true);
  subscript<<<1, 64>>>(reals, 2);
  factor<<<1, 64>>>(reals, 2.5f, 3);
  guard<<<4, 64>>>(reals, 200);
  gridStride<<<4, 64>>>(reals, 1000);
  branchOnce<<<1, 64>>>(reals, true);
  onlyPrinted<<<1, 64>>>(5);
  nvccFolds<<<1, 64>>>(ints);
  twoValues<<<1, 64>>>(ints, 8);
  twoValues<<<1, 64>>>(ints, 9);
  fromInput<<<1, 64>>>(ints, argc);
}
