// RUN: %check_kerf %s %t --no-link --checks=kerf-strided-access -- -rdc=true
#include <cstdio>

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

struct Body {
  double position[3], mass;
};
__global__ void broadcast(const Body *bodies, double *out, int n) {
  for (int j = 0; j < n; ++j)
    out[INDEX] += bodies[j].mass + bodies[blockIdx.x].position[1];
}

struct alignas(16) Quad {
  float a, b, c, d;
};
__global__ void vectors(const float4 *in, Quad *quads, const float *flat,
                        double2 *out) {
  float4 v = in[INDEX];
  Quad &q = quads[INDEX];
  float4 w = reinterpret_cast<const float4 *>(flat)[INDEX];
  out[INDEX] = make_double2(v.x + q.a + q.b, q.c + q.d + w.y);
}

__device__ double massOf(const Body *from) { return from[threadIdx.x].mass; }
__constant__ Body table[64];
__global__ void notGlobal(double *out) {
  __shared__ Body tile[64];
  extern __shared__ float more[];
  tile[threadIdx.x].mass = more[threadIdx.x * 33];
  out[INDEX] = massOf(tile) + massOf(table);
}

struct Lanes {
  float x[32], y[32];
};
__global__ void alreadyAoSoA(Lanes *blocks, float *flat) {
  blocks[INDEX / 32].y[INDEX % 32] = flat[(INDEX >> 5) * 96 + (INDEX & 31)];
}

__global__ void rowsAlongY(float *out, int width) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * width + INDEX] = 0;
}
__global__ void unravelled(float *out, int width, int pitch) {
  out[INDEX / width * pitch + INDEX % width] = 0;
}
__global__ void warpForEachRow(const float *in, float *out, int width) {
  int row = INDEX / warpSize, lane = INDEX % warpSize;
  float sum = 0;
  for (int j = lane; j < width; j += warpSize)
    sum += in[row * width + j];
  if (lane == 0)
    out[row * 16] = sum;
}
__global__ void strideFromCaller(float *x, int increment) {
  x[INDEX * increment] = 0;
}
__global__ void gathers(const Body *bodies, const int *order, double *out) {
  out[INDEX] = bodies[order[INDEX]].mass;
}
__global__ void fewThreads(Body *bodies) {
  if (threadIdx.x < 2)
    bodies[threadIdx.x].mass = 0;
}
__global__ void oneThreadEach(Body *bodies) { bodies[INDEX].mass = 0; }
void launch(Body *bodies) { oneThreadEach<<<100, 1>>>(bodies); }

__global__ void complains(const Body *bodies) {
  if (bodies[INDEX].mass < 0)
    printf("%g\n", bodies[INDEX].position[0]);
}
__global__ void launches(Body *bodies, int threads) {
  oneThreadEach<<<1, threads>>>(bodies);
}
