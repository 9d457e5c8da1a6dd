// RUN: %check_kerf %s %t --checks=kerf-device-allocation -- -rdc=true

struct Pair {
  float x, y;
};

__global__ void locals(float *out, int i) {
  float *row = (float *)malloc(sizeof(float) * 8); // expected-warning {{heap}}
  if (row == nullptr)
    return;
  auto *counts = new int[4](); // expected-warning {{heap}}
  Pair *pair = new Pair{1, 2}; // expected-warning {{heap}}
  double *one;
  cudaMalloc((void **)&one, sizeof(double)); // expected-warning {{heap}}
  *one = row[i] = counts[i] + pair->y;
  *out = *one + row[0];
  cudaFree(one);
  delete pair;
  delete[] counts;
  free(row);
}
// FIXED:      alignas(16) float row_storage[8];
// FIXED-NEXT: float *row = row_storage;
// FIXED:      int counts_storage[4]{};
// FIXED-NEXT: auto *counts = counts_storage;
// FIXED-NEXT: Pair pair_storage{1, 2};
// FIXED-NEXT: Pair *pair = &pair_storage;
// FIXED:      double one_storage[1];
// FIXED-NEXT: one = one_storage;
// FIXED:      *out =
// FIXED-NEXT: }

// No atomic works on a thread's own memory, and a kept block outlives the call.
__global__ void notLocal(int *out, int **kept) {
  int *counter = new int(0); // expected-warning {{heap}}
  *out = atomicAdd(counter, 1);
  delete counter;
  cudaFree(*kept);
  cudaMalloc(kept, 4); // expected-warning {{heap}}
}
// FIXED:      int *counter = new (kerf::on_heap) int(0);
// FIXED:      kerf::heap_delete(counter);
// FIXED-NEXT: kerf::heap_cuda_free(*kept);
// FIXED-NEXT: kerf::heap_cuda_malloc(kept, 4);

int main() {
  locals<<<1, 32>>>(nullptr, 0);
  notLocal<<<1, 32>>>(nullptr, nullptr);
}
// PTX: ld.{{.*}}handle_of_file
