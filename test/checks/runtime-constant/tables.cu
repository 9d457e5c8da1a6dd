// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

// expected-remark@+1 {{'signs' always holds the values of 'table'}}
__constant__ int signs[2][2];
__constant__ int fromFile[4];
__constant__ int half[4];
__constant__ int either[4];

__global__ void apply(int *out) {
  const int i = threadIdx.x % 2;
  *out = signs[i][0] + fromFile[i] + half[i] + either[i];
}

void load(const int *read, bool flips) {
  static const int table[4] = {-1, 1, 1, -1}, flipped[4] = {1, -1, -1, 1};
  cudaMemcpyToSymbol(signs, table, sizeof table); // expected-note {{copied}}
  cudaMemcpyToSymbol(fromFile, read, sizeof table);
  cudaMemcpyToSymbol(half, table, sizeof table / 2);
  cudaMemcpyToSymbol(either, table, sizeof table);
  if (flips)
    cudaMemcpyToSymbol(either, flipped, sizeof flipped);
}
