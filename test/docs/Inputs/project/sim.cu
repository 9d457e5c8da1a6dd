// Has everything that the manual's commands name. Without arguments it launches nothing.
#include <cstdio>

struct Particle {
  float x, y, z, mass;
};

__constant__ double masses[2];

__device__ __noinline__ float twice(float x) { return 2 * x; }

__global__ void drift(Particle *particles, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    particles[i].x += twice(particles[i].mass);
}

__global__ void smooth(float *out, const float *in, int taps) {
  float sum = 0;
  for (int k = 0; k < taps; ++k)
    sum += in[threadIdx.x + k];
  out[threadIdx.x] = sum;
}

__global__ void unravel(float *out, int columns) { out[threadIdx.x] = int(threadIdx.x) / columns; }

__global__ void sigmaKin(float *out) { out[threadIdx.x] = masses[0] * masses[1]; }

int main(int count, char **) {
  if (count > 1) {
    Particle *particles;
    float *values;
    cudaMalloc(&particles, count * sizeof(Particle));
    cudaMalloc(&values, 1024);
    const double chosen[2] = {91.188, 1.0 * count};
    cudaMemcpyToSymbol(masses, chosen, sizeof chosen);
    drift<<<1, 64>>>(particles, count);
    smooth<<<1, 64>>>(values, values + 64, count);
    unravel<<<1, 64>>>(values, count);
    sigmaKin<<<1, 64>>>(values);
  }
  std::puts("done");
}
