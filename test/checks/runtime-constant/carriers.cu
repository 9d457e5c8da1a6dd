// The ways by which a value gets into a kernel.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant -- --extended-lambda

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                            \
  do {                                                                         \
    if ((call) != cudaSuccess) {                                               \
      std::fprintf(stderr, "failed\n");                                        \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

struct Grid {
  int columns; // expected-warning {{'columns' is always 24}}
  int rows;
  float *cells;
};
__global__ void byField(Grid grid) {
  grid.cells[threadIdx.x] = threadIdx.x / grid.columns + threadIdx.x % grid.rows;
}

__constant__ int tile; // expected-warning {{'tile' is always 16}}
__global__ void byConstantMemory(int *out) { out[threadIdx.x] = threadIdx.x / tile; }

__device__ int lanes = 6; // expected-warning {{'lanes' is always 6}}
__global__ void byDeviceVariable(int *out) { out[threadIdx.x] = threadIdx.x % lanes; }

struct Shape {
  int depth; // expected-warning {{'depth' is always 5}}
  int other;
};
__constant__ Shape shape;
__global__ void byCopiedStruct(int *out) {
  out[threadIdx.x] = threadIdx.x / shape.depth + threadIdx.x / shape.other;
}

struct Layout {
  int block; // expected-warning {{'block' is always 10}}
  int count;
};
__global__ void byPointer(const Layout *layout, int *out) {
  out[threadIdx.x] = threadIdx.x / layout->block + layout->count;
}

__global__ void byWarpSize(int *out) {
  out[threadIdx.x / warpSize] = threadIdx.x % warpSize; // expected-warning {{the warp size is always 32}}
}

template <class F> __global__ void forEach(F f) { f(threadIdx.x); }

struct Binner {
  Binner(int *out, int bins) : out(out), bins(bins) {}
  __device__ void operator()(int i) const { out[i % bins] = i; }
  int *out;
  int bins; // expected-warning {{'bins' is always 20}}
};

// expected-warning@+1 {{'group' is always 14}}
__global__ void byDefault(int *out, int group) { out[threadIdx.x] = threadIdx.x / group; }
static void launchByDefault(int *out, int group = 14) { byDefault<<<1, 64>>>(out, group); }

// expected-warning@+1 {{'span' is always 11}}
__global__ void byTable(int *out, int span) { out[threadIdx.x] = threadIdx.x / span; }

int main(int argc, char **) {
  int *out;
  float *cells;
  CHECK(cudaMalloc(&out, 4096));
  CHECK(cudaMalloc(&cells, 4096));

  Grid grid{24, argc, cells};
  byField<<<1, 64>>>(grid);

  int hostTile = 16;
  CHECK(cudaMemcpyToSymbol(tile, &hostTile, sizeof(int)));
  byConstantMemory<<<1, 64>>>(out);
  byDeviceVariable<<<1, 64>>>(out);

  Shape hostShape;
  hostShape.depth = 5;
  hostShape.other = argc;
  CHECK(cudaMemcpyToSymbol(shape, &hostShape, sizeof(Shape)));
  byCopiedStruct<<<1, 64>>>(out);

  const Layout hostLayout{10, argc};
  Layout *layout;
  CHECK(cudaMalloc(&layout, sizeof(Layout)));
  CHECK(cudaMemcpy(layout, &hostLayout, sizeof(Layout), cudaMemcpyHostToDevice));
  byPointer<<<1, 64>>>(layout, out);

  byWarpSize<<<1, 64>>>(out);

  int pitch = 18; // expected-warning {{'pitch' is always 18}}
  forEach<<<1, 64>>>([=] __device__(int i) { out[i] = i / pitch; });
  forEach<<<1, 64>>>(Binner(out, 20));

  launchByDefault(out);

  int span = 11;
  void *arguments[] = {&out, &span};
  CHECK(cudaLaunchKernel((void *)byTable, 1, 64, arguments, 0, nullptr));
}

// FIXED:      static constexpr int columns = 24;
// FIXED:      {{^}}constexpr int tile = 16;
// FIXED:      {{^}}constexpr int lanes = 6;
// FIXED:      static constexpr int depth = 5;
// FIXED:      static constexpr int block = 10;
// FIXED:      out[threadIdx.x / kWarpSize] = threadIdx.x % kWarpSize;
// FIXED:      Binner(int *out) : out(out) {}
// FIXED:      static constexpr int bins = 20;
// FIXED:      byDefault(int *out) { constexpr int group = 14;
// FIXED-NEXT: launchByDefault(int *out) { byDefault<<<1, 64>>>(out); }
// FIXED:      byTable(int *out, int /*span*/) { constexpr int span = kSpan;
// FIXED:      Grid grid{argc, cells};
// FIXED-NOT:  hostTile
// FIXED:      Shape hostShape;
// FIXED-NEXT: hostShape.other = argc;
// FIXED:      const Layout hostLayout{argc};
// FIXED:      constexpr int pitch = 18;
// FIXED:      int span = kSpan;
