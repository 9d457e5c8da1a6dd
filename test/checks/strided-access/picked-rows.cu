// RUN: %check_kerf %s %t --checks=kerf-strided-access

__global__ void everyRow(float *rows, int length) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < length; ++i)
    rows[row * length + i] = 0; // expected-warning {{apart}}
}

__global__ void someRows(float *rows, const float *error, int length) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (error[row] > 0.5f)
    for (int i = 0; i < length; ++i)
      rows[row * length + i] = 0; // expected-remark {{apart}}
}
