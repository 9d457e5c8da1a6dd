// A value that is set in one file, stored by a second and read in its kernel.
// RUN: %check_kerf %s %t

//--- pages.h
#pragma once

void setPageSize(int size);
void fillPages(float *out, int count);

//--- pages.cu
#include "pages.h"

#include <cassert>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int) { assert(status == cudaSuccess); }

namespace pages {
__device__ __constant__ int pageSize[1]; // expected-warning {{'pageSize' is always 32}} expected-note {{safe fix}}

__device__ inline float &at(float *all, int field, int item) {
  const int size = pageSize[0];
  return all[item / size * 4 * size + field * size + item % size];
}
} // namespace pages

__global__ void fill(float *out) { pages::at(out, 2, threadIdx.x) = 1; }

void setPageSize(const int size) {
  CHECK(cudaMemcpyToSymbol(pages::pageSize, &size, sizeof(int)));
}

void fillPages(float *out, int count) { fill<<<1, count>>>(out); }

//--- main.cpp
#include "pages.h"

int main(int argc, char **) {
  int size = 32; // expected-note {{'size' gets the value 32 here}}
  setPageSize(size);
  fillPages(nullptr, argc * size);
}

// FIXED-LABEL: //--- pages.h
// FIXED:       constexpr int kPageSize = 32;
// FIXED:       __device__ __constant__ constexpr int pageSize[1] = {kPageSize};
// FIXED:       void setPageSize(const int size) {
// FIXED-NEXT:    if (size != kPageSize)
// FIXED-NEXT:      std::abort();
// FIXED-NEXT:  }
// FIXED:       int size = kPageSize;
// PTX-NOT: {{div|rem}}.s32
