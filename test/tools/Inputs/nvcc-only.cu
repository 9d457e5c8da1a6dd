__managed__ int total;

__host__ __device__ float *scratch(float *shared) {
#if __CUDA_ARCH__ && defined(__NVCC__)
  return shared;
#else
  return (float *)malloc(4);
#endif
}

__global__ void mark(float *values, int step) {
  auto thread = threadIdx;
  total = thread.y;
  scratch(values)[threadIdx.x] = __ldca(values) + threadIdx.x % step;
}

void runMark(float *values) { mark<<<1, 64>>>(values, 5); }
