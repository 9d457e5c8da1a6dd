// A query names the kernel, which can then be no template.
// RUN: %check_kerf %s %t

__global__ void rows(int *out, int width) { out[threadIdx.x] /= width; } // expected-warning {{'width' is always 12}}
// FIXED: __global__ void rows(int *out

int main() {
  int blocks = 1, *out;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, rows, 64, 0);
  cudaMalloc(&out, 256);
  rows<<<blocks, 64>>>(out, 12);
}
// PTX-NOT: div.s32
