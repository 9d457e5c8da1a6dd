// Without a `main`, other code may call what has external linkage.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

// expected-warning@+2 {{'width' is always 8}}
// expected-note@+1 {{no code beyond the analysed files calls 'visible' (no 'main' was analysed with it)}}
__global__ void visible(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }

// expected-warning@+1 {{'width' is always 9}} expected-note@+1 {{safe fix}}
static __global__ void hidden(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }

// expected-warning@+2 {{'width' is always 10}}
// expected-note@+1 {{the use of 'elsewhere' at open-world.cu:21, in a branch that this build does not compile}}
static __global__ void elsewhere(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }

static __global__ void passedOn(int *out, int width) { out[threadIdx.x] = threadIdx.x / width; }

void launch(int *out, int width) {
  visible<<<1, 64>>>(out, 8);
  hidden<<<1, 64>>>(out, 9);
#ifdef WIDE
  elsewhere<<<1, 64>>>(out, 20);
#else
  elsewhere<<<1, 64>>>(out, 10);
#endif
  passedOn<<<1, 64>>>(out, width);
}

// FIXED:  visible<<<1, 64>>>(out, 8);
// FIXED:  hidden<9><<<1, 64>>>(out);
// FIXED:  elsewhere<<<1, 64>>>(out, 10);
// UNSAFE: visible<8><<<1, 64>>>(out);
// UNSAFE: elsewhere<10><<<1, 64>>>(out);
