// RUN: %check_kerf %s %t --checks=kerf-device-allocation
// The program prints its sums, for a comparison on a GPU.

//--- shapes.h
#pragma once
#include <cstdlib>

struct Counted {
  __device__ ~Counted() { atomicAdd(deaths, 1); }
  int *deaths;
};
struct Padding {
  __device__ virtual ~Padding() {}
  double unused[5];
};
struct Shape {
  __device__ virtual ~Shape() {}
};
struct Square : Padding, Shape {
  // expected-warning@+1 {{built-in heap}}
  __device__ Square(int *deaths, int n) : corners(new Counted[n]) {
    for (int i = 0; i < n; ++i)
      corners[i].deaths = deaths;
  }
  __device__ ~Square() override { delete[] corners; }
  Counted *corners;
};
// FIXED: #include <kerf/global_heap.hpp>
// FIXED: corners(new (kerf::on_heap) Counted[n])
// FIXED: kerf::heap_delete_array(corners);

__host__ __device__ inline int *either(int n) {
  return static_cast<int *>(std::malloc(n * sizeof(int))); // expected-warning {{heap}}
}
// FIXED: return static_cast<int *>(kerf::heap_malloc(n * sizeof(int)));

struct Slot {
  Shape *shape;
  int *numbers;
  float *row;
};
__global__ void make(Slot *slots, int *sums);
__global__ void drop(Slot *slots);
void finish(Slot *slots, int *sums);

//--- make.cu
#include "shapes.h"

__global__ void make(Slot *slots, int *sums) {
  Slot &mine = slots[threadIdx.x];
  mine.shape = new Square(sums, 1 + threadIdx.x * threadIdx.x); // expected-warning {{heap}}
  mine.numbers = either(1 + threadIdx.x);
  mine.numbers[threadIdx.x] = threadIdx.x;
}
// FIXED: mine.shape = new (kerf::on_heap) Square(

// Without -rdc, only this file can call the object's virtual methods.
__global__ void drop(Slot *slots) { delete (slots[threadIdx.x].shape); }
// FIXED: { kerf::heap_delete(slots[threadIdx.x].shape); }

//--- finish.cu
#include "shapes.h"

#define RELEASE(p) ::free(p)
// FIXED: #define RELEASE(p) kerf::heap_free(p)

__global__ void clear(Slot *slots, int *sums) {
  Slot &mine = slots[threadIdx.x];
  atomicAdd(sums + 1, mine.numbers[threadIdx.x]);
  RELEASE(mine.numbers);
}

void finish(Slot *slots, int *sums) {
  drop<<<1, 128>>>(slots);
  clear<<<1, 128>>>(slots, sums);
}
// FIXED-NOT: prepare_heap

//--- main.cu
#include "shapes.h"
#include <cstdio>

int main() {
  free(either(3));
  // FIXED: {{^}}int main
  // FIXED-NEXT: {{ }}free(either(3));
  for (int life = 0; life < 2; ++life) {
    Slot *slots;
    int *sums, host[2];
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
    cudaMalloc(&slots, 128 * sizeof(Slot));
    cudaMalloc(&sums, sizeof host);
    cudaMemset(sums, 0, sizeof host);
    for (int round = 0; round < 40; ++round) {
      if (round >= 0)
        make<<<1, 128>>>(slots, sums);
      finish(slots, sums);
    }
    // FIXED:      ++round) {
    // FIXED-NEXT: kerf::prepare_heap();
    // FIXED-NEXT: if (round >= 0)
    const int status = cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", status, host[0], host[1]);
    cudaDeviceReset();
  }
}
// PTX: ld.const{{.*}}handle_of_file
