// A block can do the work of several, with barriers and shared memory too.
// RUN: %check_tunings %s %t > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: FileCheck %s --check-prefix=NO < %t.txt

#include "Inputs/support.h"

// CHECK-DAG: let each block of 'mirror' do the work of 4 along x{{$}}
// CHECK-DAG: bound 'mirror' to 64 threads, with room for 1 block on a multiprocessor{{$}}
// NO-NOT: 'mirror' in blocks
__global__ void mirror(int *p, int add = 1) {
  __shared__ int row[64];
  p += blockIdx.x * blockDim.x;
  row[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 5)
    return;
  p[threadIdx.x] = row[63 - threadIdx.x] + add * gridDim.x;
}

// CHECK-DAG: let each block of 'swapLanes' do the work of 16 along x{{$}}
__global__ void swapLanes(int *p) {
  int *own = p + blockIdx.x * 64 + threadIdx.x;
  *own = __shfl_xor_sync(~0u, *own, 1) + blockIdx.x;
}

// Those that have left would meet the others at a wrong barrier.
// NO-NOT: block of 'leavesEarly'
__global__ void leavesEarly(int *p) {
  if (threadIdx.x > 40)
    return;
  __syncthreads();
  p[blockIdx.x * 64 + threadIdx.x] += 1;
}

// Each block waits for the one before it.
// NO-NOT: block of 'inTurn'
__global__ void inTurn(int *p, volatile int *turn) {
  while (*turn != blockIdx.x + 1) {
  }
  p[blockIdx.x] += *turn;
  *turn = *turn + 1;
}

__device__ int place() { return blockIdx.x * 64 + threadIdx.x; }

// NO-NOT: block of 'byHelper'
__global__ void byHelper(int *p) { p[place()] += blockIdx.x; }

// CHECK-DAG: let each block of 'debugged' do the work of 4 along x [assumes the branch at
__global__ void debugged(int *p) {
#ifdef TRACE
  trace(p);
#endif
  p[blockIdx.x * 64 + threadIdx.x] += 2;
}

int main(int argc, char **) {
  const int blocks = 7 * argc;
  BUFFER(int, p, blocks * 64);
  BUFFER(int, turn, 1);
  mirror<<<blocks, 64>>>(p);
  mirror<<<dim3(blocks - 1), 64>>>(p, 2);
  swapLanes<<<blocks, 64>>>(p);
  leavesEarly<<<blocks, 64>>>(p);
  inTurn<<<blocks, 1>>>(p, turn);
  byHelper<<<blocks, 64>>>(p);
  show(p, blocks * 64);
  cudaFree(p), cudaFree(turn);
}

void later(int *p, int blocks) { debugged<<<blocks, 64>>>(p); }
