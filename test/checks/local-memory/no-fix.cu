// RUN: %check_kerf %s %t --checks=-*,kerf-local-memory

__global__ void counts(const int *p, int *out, int n) {
  int bins[16] = {}; // expected-warning {{'bins' lies in local memory}}
  for (int k = 0; k < n; ++k)
    ++bins[p[k]];
  out[threadIdx.x] = bins[3];
}

// The loop may have more trips than the array has elements.
__global__ void guarded(float *p, int n) {
  float own[8] = {}; // expected-warning {{'own' lies in local memory}}
  for (int k = 0; k < n; ++k)
    p[k] += p[k] > 0 ? own[k]++ : 1;
}

// It would not fit in registers.
__global__ void large(const int *p, int *out, int n) {
  int bins[1024] = {};
  for (int k = 0; k < n; ++k)
    ++bins[p[k]];
  out[threadIdx.x] = bins[3];
}
