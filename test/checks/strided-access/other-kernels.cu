// The layout that one kernel wants would slow another down.
// RUN: %check_kerf %s %t --checks=-*,kerf-strided-access

constexpr int kWidth = 64;

__global__ void edge(float *plate) {
  for (int x = 0; x < 8; ++x)
    plate[threadIdx.x * kWidth + x] = 0; // expected-remark {{write 'plate' 256 bytes apart}}
}

__global__ void interior(float *plate) {
  plate[blockIdx.x * kWidth + threadIdx.x] += 1; // expected-note {{the layout suits kernel 'interior'}}
}

__global__ void alone(float *rows) {
  for (int x = 0; x < 8; ++x)
    rows[threadIdx.x * kWidth + x] = 0; // expected-warning {{write 'rows' 256 bytes apart}}
}

int main() {
  float *plate, *rows;
  cudaMalloc(&plate, kWidth * kWidth * sizeof(float));
  cudaMalloc(&rows, kWidth * kWidth * sizeof(float));
  edge<<<1, kWidth>>>(plate);
  interior<<<kWidth, kWidth>>>(plate);
  alone<<<1, kWidth>>>(rows);
}
