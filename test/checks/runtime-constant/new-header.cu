// RUN: %check_kerf %s %t --checks=kerf-runtime-constant
// The first fix makes a header that is reached through "..", and the second adds to it.

//--- lib/wrap.cu
// expected-warning@+1 {{'width' is always 12}}
__global__ void across(int *p, int width) { p[threadIdx.x] %= width; }
// expected-warning@+1 {{'height' is always 5}}
__global__ void down(int *p, int height) { p[threadIdx.x] %= height; }

//--- app/across.cu
__global__ void across(int *p, int width);

int launchAcross() {
  int width = 12;
  across<<<1, 64>>>(nullptr, width);
  return width;
}

//--- app/main.cu
// FIXED-DAG: #include "../lib/wrap_constants.h"
// FIXED-DAG: constexpr int kWidth = 12;
// FIXED-DAG: constexpr int kHeight = 5;
__global__ void down(int *p, int height);
int launchAcross();

int main() {
  int height = 5;
  down<<<1, 64>>>(nullptr, height);
  return launchAcross() + height;
}
