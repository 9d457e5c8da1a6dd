#include "histogram.h"

#include <stdexcept>

__device__ __noinline__ float linearize(float value) { return value * value; }

__global__ void countPixels(const float *image, int pixels, int channels,
                            int bins, unsigned *counts) {
  __shared__ unsigned local[MaxBins];
  for (int bin = threadIdx.x; bin < MaxBins; bin += blockDim.x)
    local[bin] = 0;
  __syncthreads();

  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int pixel = first; pixel < pixels; pixel += gridDim.x * blockDim.x) {
    float sum = 0;
    for (int channel = 0; channel < channels; ++channel)
      sum += linearize(image[pixel * channels + channel]);
    const int bin = min(int(sum / channels * bins), bins - 1);
    atomicAdd(&local[bin], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
    atomicAdd(&counts[bin], local[bin]);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

std::vector<unsigned> brightnessHistogram(const std::vector<float> &image,
                                          int channels, int bins) {
  std::vector<unsigned> counts(bins);
  const size_t imageBytes = image.size() * sizeof(float);
  const size_t countBytes = counts.size() * sizeof(unsigned);
  const int pixels = image.size() / channels;

  float *deviceImage = nullptr;
  unsigned *deviceCounts = nullptr;
  check(cudaMalloc(&deviceImage, imageBytes));
  check(cudaMalloc(&deviceCounts, countBytes));
  check(cudaMemcpy(deviceImage, image.data(), imageBytes, cudaMemcpyDefault));
  check(cudaMemset(deviceCounts, 0, countBytes));

  countPixels<<<256, 256>>>(deviceImage, pixels, channels, bins, deviceCounts);

  check(cudaMemcpy(counts.data(), deviceCounts, countBytes, cudaMemcpyDefault));
  check(cudaFree(deviceImage));
  check(cudaFree(deviceCounts));
  return counts;
}
