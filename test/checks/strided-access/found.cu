// RUN: %check_kerf %s %t --checks=kerf-strided-access

struct Body { // expected-note {{'Body' has 64 bytes}}
  double position[3], velocity[3], mass, charge;
};
__global__ void weigh(const Body *bodies, double *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    // expected-warning@+3 {{neighbouring threads of kernel 'weigh' read 'bodies' 64 bytes apart, and use 25% of the bytes}}
    // expected-note@+2 {{the kernel uses 8 of each 64 bytes}}
    // expected-note@+1 {{run: kerf layout --type Body --to aosoa:32}}
    out[i] = bodies[i].mass;
}

__global__ void byCopy(Body *bodies, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x) {
    Body own = bodies[i]; // expected-warning {{64 bytes apart}}
    own.mass *= own.charge;
    bodies[i] = own;
  }
}

#define AT(event, slot) ((event) * 16 + (slot))
__device__ const float &slotOf(const float *all, int event, int slot) {
  return all[AT(event, slot)]; // expected-note {{the address is computed here}}
}
__device__ int event() { return blockDim.x * blockIdx.x + threadIdx.x; }
__global__ void throughHelpers(const float *events, float *out) {
  const float &energy = slotOf(events, event(), 3);
  // expected-warning@+2 {{read 'events' 64 bytes apart, and use 12.5% of}}
  // expected-note@+1 {{kerf layout --array throughHelpers::events}}
  out[event()] = energy;
}

__global__ void rowEach(const float *matrix, float *sums, int columns) {
  const float *next = matrix + event() * columns;
  float sum = 0;
  for (int j = 0; j < columns; ++j)
    sum += *next++; // expected-warning {{read 'matrix' 'columns' elements apart}}
  sums[event()] = sum;
}

__global__ void transposed(float *out, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * height + y] = x; // expected-warning {{write 'out' 'height' elements apart}}
}

struct Point {
  float x, y, z;
};
__global__ void oneOfThree(const Point *points, float *out) {
  out[event()] = points[event()].y; // expected-warning {{12 bytes apart, and use 33.3%}}
}
// The cache serves the other two.
__global__ void allOfThree(const Point *points, float *out) {
  const Point &p = points[event()];
  out[event()] = p.x + p.y + p.z; // expected-remark {{12 bytes apart}}
}
// One access is lost beside the loop's.
__global__ void rare(const Body *bodies, const float *in, float *out, int n) {
  float sum = bodies[event()].mass; // expected-remark {{64 bytes apart}}
  for (int j = 0; j < 1000; ++j)
    sum += in[j * n + event()];
  out[event()] = sum;
}

// With one thread along x, the neighbours lie along y.
__global__ void alongY(float (*rows)[8]) {
  rows[threadIdx.y][threadIdx.x] = 1; // expected-warning {{32 bytes apart}}
}
void launch(float (*rows)[8]) { alongY<<<1, dim3(1, 64)>>>(rows); }

// The window's step may be 1, and so may this block's width.
__global__ void pool(const float *in, float *out, int step, int window) {
  for (int j = 0; j < window; ++j)
    out[event()] += in[event() * step + j]; // expected-remark {{'step' elements apart}}
}
__global__ void anyShape(float *out, int height) {
  // expected-remark@+1 {{and use as little as 12.5%}}
  out[threadIdx.x * height + threadIdx.y] = 0;
}
void launch(float *out, dim3 block, int n) { anyShape<<<1, block>>>(out, n); }

// With a border of two, every other thread is back in the same row.
__global__ void border(float *field, int width, int ghosts) {
  const int x = event() / ghosts, y = event() - x * ghosts;
  field[y * width + x] = 0; // expected-remark {{'width'}}
}
__global__ void ofLibrary(cudaExtent *all) {
  all[event()].width = 0; // expected-remark {{24 bytes apart}}
}

// A list is laid out for its other uses.
struct List {
  int items[64], size;
  __device__ void clear() { size = 0; } // expected-note {{the access is here}}
};
__global__ void reset(List *lists) {
  lists[event()].clear(); // expected-remark {{260 bytes apart}}
}

// The launch of one instance casts its doubt on the other.
template <class T> __global__ void tile(T *out, const T *in, int width) {
  for (int i = 0; i < width; ++i)
    // expected-remark@+1 {{read 'in'}}
    out[threadIdx.y] += in[threadIdx.x * width + threadIdx.y + i];
}
template __global__ void tile(int *, const int *, int);
void tiles(float *out, const float *in, int width, dim3 block) {
  tile<<<1, block>>>(out, in, width);
}
