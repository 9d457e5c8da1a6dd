// RUN: %check_kerf %s %t --checks=-*,kerf-local-memory

constexpr int kMost = 8;

__global__ void bounded(float *p, int n) {
  float own[kMost]; // expected-warning {{'own' lies in local memory}}
  for (int k = 0; k < n; ++k)
    own[k] = p[k]; // expected-note {{the compiler cannot know this index}}
  p[threadIdx.x] = 0;
  for (int k = 1; k < n; ++k)
    p[k + 9] += own[k] * p[k];
}
// FIXED:      #pragma unroll
// FIXED-NEXT: for (int k = 0; k < kMost && k < n; ++k)
// FIXED:      #pragma unroll
// FIXED-NEXT: for (int k = 1; k < kMost && k < n; ++k)

__global__ void table(char *p) {
  char digits[] = "0123456789abcdef"; // expected-warning {{'digits' is copied to each thread's local memory}}
  p[threadIdx.x] = digits[p[threadIdx.x]];
}
// FIXED: static const char digits[] =

__global__ void constantTable(char *p) {
  const char octal[] = "01234567"; // expected-warning {{'octal' is copied to each thread's local memory}}
  p[threadIdx.x] = octal[p[threadIdx.x]];
}
// FIXED: static const char octal[] =
// PTX-NOT: st.local

__device__ float dot(const float *a, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[k] * a[n - 1 - k];
  return sum;
}

// All its loops have constant bounds, once the helper is inlined.
__global__ void unrolled(float *p) {
  float own[kMost];
  for (int k = 0; k < kMost; ++k)
    own[k] = p[k];
  p[threadIdx.x] = dot(own, kMost);
}
