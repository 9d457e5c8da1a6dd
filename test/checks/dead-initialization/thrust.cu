// RUN: %check_kerf %s %t --checks=-*,kerf-dead-initialization

#include <thrust/device_vector.h>

__global__ void fill(int *p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] = i;
}

int main(int argc, char **) {
  const int n = 1000 * argc;
  thrust::device_vector<int> all(n); // expected-warning {{'all' is set to zero as it is allocated}}
  fill<<<(n + 255) / 256, 256>>>(thrust::raw_pointer_cast(all.data()), all.size());
  thrust::device_vector<int> read(n), grown(n), half(2 * n);
  const int first = read[0];
  fill<<<(n + 255) / 256, 256>>>(read.data().get(), n);
  grown.resize(2 * n);
  fill<<<(n + 255) / 256, 256>>>(grown.data().get(), n);
  fill<<<(n + 255) / 256, 256>>>(half.data().get(), n);
  return first + all[1] + read[1] + grown[n] + half[n];
}
