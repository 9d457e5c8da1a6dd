// What a kernel's loops are given: unrolling, and a register for an element.
// RUN: %check_tunings %s %t > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: FileCheck %s --check-prefix=NO < %t.txt

#include "Inputs/support.h"

// CHECK-DAG: keep 'sums[row]' in a register during its loop{{$}}
// CHECK-DAG: unroll the inner loop of 'rowSums' 16 times{{$}}
__global__ void rowSums(const int *m, int *sums, int columns) {
  const int row = threadIdx.x;
  for (int c = 0; c < columns; ++c)
    sums[row] += m[row * 8 + c] + sums[row] % 3;
}

// The matrix holds the sums.
// NO-NOT: keep 'within
__global__ void overlapping(const int *m, int *within, int columns) {
  const int row = threadIdx.x;
  for (int c = 0; c < columns; ++c)
    within[row * 8 + 1] += m[row * 8 + c];
}

// It may never be touched, and need not exist.
// NO-NOT: {{keep 'rarely|loop of 'conditional'}}
__global__ void conditional(const int *m, int *rarely, int columns) {
  const int row = threadIdx.x;
#pragma unroll 2
  for (int c = 0; c < columns; ++c)
    if (m[c] < 0)
      rarely[row] += 1;
}

int main(int argc, char **) {
  BUFFER(int, m, 64);
  BUFFER(int, sums, 4);
  // With no trip, the threads beyond the sums must not read one.
  rowSums<<<1, 8>>>(m, sums, 0);
  rowSums<<<1, 4>>>(m, sums, 2 * argc);
  overlapping<<<1, 4>>>(m, m, 2 * argc);
  conditional<<<1, 8>>>(m, sums, 2 * argc);
  show(m, 64);
  show(sums, 4);
  cudaFree(m), cudaFree(sums);
}
