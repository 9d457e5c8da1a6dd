// RUN: %check_kerf %s %t --checks=-*,kerf-noinline-device-call

// expected-remark@+1 {{'power' is kept from being inlined}}
__device__ __noinline__ double power(double x, double y) { return pow(x, y); }

__global__ void evaluate(const int *code, double *p, int n) {
  double top = p[threadIdx.x];
  for (int k = 0; k < n; ++k)
    switch (code[k]) {
    case 0: top += p[k]; break;
    case 1: top -= p[k]; break;
    case 2: top *= p[k]; break;
    case 3: top = power(top, p[k]); break;
    }
  p[threadIdx.x] = top;
}
