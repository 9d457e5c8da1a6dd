// Stencils, reductions and other recurrences, whatever they are called.
// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan

__global__ void prefixScan(float *a, const float *b, float *c, int n) {
  for (int i = 1; i < n; ++i)
    a[i] = a[i - 1] + a[i + 1];
  for (int i = 1; i < n; ++i)
    a[i] = 0.5f * a[i - 1] + b[i];
  for (int i = 2; i < n; ++i)
    a[i] = a[i - 1] + a[i - 2];
  for (int i = 1; i < n; ++i)
    a[i] = a[i - 1] + 1;
  for (int i = 1; i < n; ++i)
    c[i] = b[i] + b[i - 1];
  for (int i = 1; i < n; ++i)
    a[i] = a[i - 1] + b[i] * a[i - 1];
  for (int i = 1; i < n; ++i)
    a[i] = a[i - 1] * b[i];
}
__global__ void totals(const float *in, float *out, int n) {
  float sum = 0, x = 0, v = 1, clipped = 0, window = 0;
  for (int i = 0; i < n; ++i) {
    sum += in[i];
    *out = sum;
  }
  for (int i = 0; i < n; ++i) {
    v += in[i] * x;
    x += v;
    out[i] = x;
  }
  for (int i = 0; i < n; ++i) {
    clipped += in[i];
    if (clipped < 0)
      clipped = 0;
    out[i] = clipped;
  }
  for (int i = 4; i < n; ++i) {
    window += in[i] - in[i - 4];
    out[i] = window;
  }
}
__global__ void stencil(float *s) {
  const int t = threadIdx.x;
  s[t] = s[t] + s[t - 1] + s[t - 2] + s[t - 3] + s[t - 4];
}
__global__ void reductions(float *out) {
  __shared__ float s[256];
  const int t = threadIdx.x;
  for (int d = 1; d < 256; d *= 2) {
    if ((t + 1) % (2 * d) == 0)
      s[t] += s[t - d];
    __syncthreads();
  }
  for (int d = 128; d > 0; d >>= 1) {
    if (t < d)
      s[t] += s[t + d];
    __syncthreads();
  }
  float x = s[t];
  for (int d = 16; d > 0; d /= 2)
    x += __shfl_down_sync(~0u, x, d);
  out[t] = x + __shfl_up_sync(~0u, x, 1);
}
__global__ void butterflies(float *s, int n) {
  for (int d = 1; d < n; d *= 2) {
    const int i = threadIdx.x / d * 2 * d + threadIdx.x % d;
    const float low = s[i], high = s[i + d];
    s[i] = low + high;
    s[i + d] = low - high;
  }
  for (int d = n / 2; d > 0; d /= 2) {
    const int i = threadIdx.x / d * 2 * d + threadIdx.x % d;
    const float low = s[i], high = s[i + d];
    s[i] = low + high;
    s[i + d] = low - high;
  }
}
