// RUN: %check_kerf %s %t '--checks=kerf-handwritten-*'

__global__ void inPlace(int *a, int n) {
  if (threadIdx.x == 0)
    for (int i = 1; i < n; ++i) // expected-remark {{a prefix sum in one thread}}
      a[i] += a[i - 1];
}
__global__ void runningTotal(const float *in, float *out, int n) {
  float carried = 0;
  for (int i = 0; i < n; ++i) { // expected-remark {{in one thread}}
    out[i] = carried;
    carried += in[i];
  }
}
__global__ void offsets(const int *sizes, long *starts, int n) {
  starts[0] = 0;
  for (int i = 0; i < n; ++i) // expected-remark {{in one thread}}
    starts[i + 1] = starts[i] + sizes[i];
}

__global__ void doubling(int *a) {
  __shared__ int s[256];
  const int t = threadIdx.x;
  s[t] = a[t];
  for (int d = 1; d < 256; d <<= 1) { // expected-remark {{by doubling a distance}}
    __syncthreads();
    const int below = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += below;
  }
  a[t] = s[t];
}
__global__ void twoBuffers(float *a, int n) {
  extern __shared__ float both[];
  int to = 0, from = 1, t = threadIdx.x;
  for (int d = 1; d < n; d *= 2) { // expected-remark {{by doubling}}
    to = 1 - to;
    from = 1 - to;
    if (t >= d)
      both[to * n + t] = both[from * n + t] + both[from * n + t - d];
    else
      both[to * n + t] = both[from * n + t];
    __syncthreads();
  }
  a[t] = both[to * n + t];
}
__global__ void unrolled(volatile int *s) {
  const int t = threadIdx.x;
  if (t >= 1)
    s[t] += s[t - 1]; // expected-remark {{by doubling}}
  if (t >= 2)
    s[t] += s[t - 2];
  if (t >= 4)
    s[t] += s[t - 4];
}

__global__ void sweeps(int *a, int n) {
  extern __shared__ int tree[];
  int t = threadIdx.x, gap = 1;
  for (int d = n >> 1; d > 0; d >>= 1) { // expected-remark {{a sweep up and a sweep down}}
    __syncthreads();
    if (t < d)
      tree[gap * (2 * t + 2) - 1] += tree[gap * (2 * t + 1) - 1];
    gap *= 2;
  }
  if (t == 0)
    tree[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) { // expected-note {{the sweep down}}
    gap >>= 1;
    __syncthreads();
    if (t < d) {
      int left = gap * (2 * t + 1) - 1, right = gap * (2 * t + 2) - 1;
      int kept = tree[left];
      tree[left] = tree[right];
      tree[right] += kept;
    }
  }
  a[t] = tree[t];
}

__device__ int ladder(int x) {
  for (int k = 0; k < 5; ++k) { // expected-remark {{a ladder of shuffles}}
    const int y = __shfl_up_sync(~0u, x, 1 << k);
    if (threadIdx.x % 32 >= 1 << k)
      x += y;
  }
  return x;
}
__global__ void warps(int *a) { a[threadIdx.x] = ladder(a[threadIdx.x]); }

__global__ void eachBlock(int *a, int *totals) {
  __shared__ int s[256];
  const int t = threadIdx.x;
  s[t] = a[blockIdx.x * 256 + t];
  for (int d = 1; d < 256; d *= 2) { // expected-note 2 {{the scan is here}}
    __syncthreads();
    int below = 0;
    if (t >= d)
      below = s[t - d];
    __syncthreads();
    s[t] += below;
  }
  a[blockIdx.x * 256 + t] = s[t];
  if (totals && t == 255)
    totals[blockIdx.x] = s[t];
}
__global__ void spread(int *a, const int *totals) {
  if (blockIdx.x > 0)
    a[blockIdx.x * 256 + threadIdx.x] += totals[blockIdx.x - 1];
}
void threeLaunches(int *a, int *totals, int blocks) {
  // expected-remark@+1 {{this launch begins a prefix sum that takes several}}
  eachBlock<<<blocks, 256>>>(a, totals);
  eachBlock<<<1, 256>>>(totals, nullptr);
  spread<<<blocks, 256>>>(a, totals); // expected-note {{adds the totals}}
}
void oneForEachRow(int *rows, int count) {
  for (int r = 0; r < count; ++r) // expected-note {{the loop is here}}
    // expected-remark@+1 {{a loop on the host launches this prefix sum}}
    eachBlock<<<1, 256>>>(rows + r * 256, nullptr);
}
void inEachStep(int *a, int steps) {
  for (int step = 0; step < steps; ++step)
    eachBlock<<<1, 256>>>(a, nullptr);
}

__global__ void round(const int *from, int *to, int d, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    to[i] = i >= d ? from[i] + from[i - d] : from[i];
}
void launchEachRound(int *from, int *to, int n) {
  for (int d = 1; d < n; d *= 2) { // expected-remark {{by doubling}}
    round<<<(n + 255) / 256, 256>>>(from, to, d, n);
    int *other = from;
    from = to;
    to = other;
  }
}
