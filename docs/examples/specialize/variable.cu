// Three kernels, each with a value that the user chooses at run time.
//
//   kerf specialize --kernel smooth --on taps=7 variable.cu
//   kerf specialize --kernel unravel --on columns=1000 variable.cu
//   kerf specialize --kernel gather --on pageSize=32 variable.cu
//   ./variable smooth 7
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int Count = 1 << 22;
constexpr int Fields = 4;

__global__ void smooth(const float *in, float *out, int taps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < taps; ++k)
    sum += in[(i + k) % Count] * (k + 1);
  out[i] = sum;
}

__global__ void unravel(const float *in, float *out, long columns) {
  const long i = blockIdx.x * blockDim.x + threadIdx.x + (1L << 32);
  const long row = i / columns;
  out[i % Count] = in[(row / columns + row % columns + i % columns) % Count];
}

__constant__ int pageSize;

__device__ float field(const float *in, int event, int which) {
  const int page = event / pageSize;
  return in[((page * Fields + which) * pageSize + event % pageSize) % Count];
}

__global__ void gather(const float *in, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int which = 0; which < Fields; ++which)
    sum += field(in, i, which);
  out[i] = sum;
}

int main(int argc, char **argv) {
  const int value = argc == 3 ? std::atoi(argv[2]) : 0;
  if (value <= 0) {
    std::fprintf(stderr, "usage: variable smooth|unravel|gather VALUE\n");
    return 2;
  }
  const std::string kernel = argv[1];
  const int repeats = 2000;
  std::vector<float> host(Count);
  for (int i = 0; i < Count; ++i)
    host[i] = i % 251;
  float *in, *out;
  cudaMalloc(&in, Count * sizeof(float));
  cudaMalloc(&out, Count * sizeof(float));
  cudaMemcpy(in, host.data(), Count * sizeof(float), cudaMemcpyDefault);
  cudaMemcpyToSymbol(pageSize, &value, sizeof value);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int round = -repeats / 10; round < repeats; ++round) {
    if (round == 0)
      cudaEventRecord(start);
    if (kernel == "smooth")
      smooth<<<Count / 256, 256>>>(in, out, value);
    else if (kernel == "unravel")
      unravel<<<Count / 256, 256>>>(in, out, value);
    else
      gather<<<Count / 256, 256>>>(in, out);
  }
  cudaEventRecord(stop);

  cudaMemcpy(host.data(), out, Count * sizeof(float), cudaMemcpyDefault);
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  double sum = 0;
  for (int i = 0; i < Count; ++i)
    sum += host[i] * (i % 13);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  std::printf("checksum %.17g\n", sum);
  std::fprintf(stderr, "%.3f us\n", 1000 * milliseconds / repeats);
}
