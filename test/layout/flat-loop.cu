// A loop over rows finds a row's block once, and its columns at fixed distances.
// RUN: %check_layout %s %t --array points --to aosoa:32
// RUN: nvcc -std=c++17 -I%kerf_source/runtime/include -ptx -o - %t/fixed/flat-loop.cu | FileCheck %s
// CHECK:      ld.global.f32 {{.*}}, [[[ROW:%rd[0-9]+]]+128]
// CHECK:      ld.global.f32 {{.*}}, [[[ROW]]+256]

__global__ void sum(const float *from, int n, float *out) {
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += from[j * 3] * from[j * 3 + 1] * from[j * 3 + 2];
  // FIXED: total += from[kerf::row(j) * 3] * from[kerf::row(j) * 3 + 1] * from[kerf::row(j) * 3 + 2];
  *out = total;
}

int main() {
  float *points, *out;
  cudaMalloc(&points, 300 * sizeof(float));
  cudaMalloc(&out, sizeof(float));
  sum<<<1, 1>>>(points, 100, out);
}
