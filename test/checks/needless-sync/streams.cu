// RUN: %check_kerf %s %t --checks=-*,kerf-needless-sync

__global__ void step(float *p) { p[threadIdx.x] += 1; }

int main(int argc, char **) {
  float *p;
  cudaMalloc(&p, 128);
  cudaStream_t one, other;
  cudaStreamCreate(&one), cudaStreamCreate(&other);
  // The wait orders the two streams.
  for (int t = 0; t < argc; ++t) {
    step<<<1, 32, 0, one>>>(p);
    cudaStreamSynchronize(one);
    step<<<1, 32, 0, other>>>(p);
    cudaDeviceSynchronize();
  }
}
