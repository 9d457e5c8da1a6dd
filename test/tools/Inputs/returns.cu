// Brings data back from the GPU in each way that the profiler follows. Each way
// returns a number of bytes of its own.
#include <cstdio>
#include <vector>

struct Grid {
  short depth;
  int sizes[2];
};

__global__ void fill(int *p, int n, Grid grid, bool negate) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] = (negate ? -i : i) + grid.sizes[1] * grid.depth;
}

__device__ int table[5];

int main() {
  int *device, *pinned, *managed, *mapped;
  cudaMalloc(&device, 4096);
  cudaMallocHost(&pinned, 4096);
  cudaMallocManaged(&managed, 700);
  cudaHostAlloc(&mapped, 800, cudaHostAllocMapped);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  std::vector<int> host(1024);
  const Grid grid = {3, {5, 7}};

  cudaMemset(device, 0, 4096);
  for (int step = 0; step < 100; ++step)
    fill<<<4, 256>>>(device, 1024 - step, grid, true);
  cudaMemcpy(host.data(), device, 100, cudaMemcpyDeviceToHost);
  cudaMemcpy(host.data(), device, 200, cudaMemcpyDefault);
  cudaMemcpy(device, host.data(), 999, cudaMemcpyDefault);
  cudaMemcpyAsync(pinned, device, 300, cudaMemcpyDeviceToHost, stream);
  cudaMemcpy2D(host.data(), 64, device, 128, 40, 10, cudaMemcpyDeviceToHost);
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(device, 64, 64, 8);
  box.dstPtr = make_cudaPitchedPtr(host.data(), 32, 32, 8);
  box.extent = make_cudaExtent(20, 5, 5);
  box.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&box);
  cudaMemcpyFromSymbol(host.data(), table, sizeof table);

  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 200, 0, stream>>>(managed, 175, grid, false);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph);
  cudaGraphLaunch(replay, stream);
  fill<<<1, 200, 0, stream>>>(mapped, 200, grid, false);
  cudaStreamSynchronize(stream);
  cudaFree(managed);
  std::printf("%d\n", mapped[199]);
  const cudaError_t status = cudaGetLastError();
  cudaDeviceReset();
  return status != cudaSuccess;
}
