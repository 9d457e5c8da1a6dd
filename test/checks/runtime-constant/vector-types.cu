// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

__global__ void pair(int *out, int2 shape) {
  // expected-warning@+1 {{'x' is always 5}}
  out[threadIdx.x] = threadIdx.x / shape.x + threadIdx.x % shape.y;
}

__global__ void braces(int *out, uint3 shape) {
  out[threadIdx.x] = threadIdx.x / shape.z; // expected-warning {{'z' is always 9}}
}

__global__ void fromBlock(int *out, int width) { // expected-warning {{'width' is always 24}}
  out[threadIdx.x] = threadIdx.x / width;
}

// A dimension that one launch leaves out is not the one that another gives.
__global__ void defaulted(int *out, dim3 shape) { out[threadIdx.x] = threadIdx.x / shape.y; }

__global__ void changed(int *out, dim3 shape) { out[threadIdx.x] = threadIdx.x / shape.x; }

int main(int argc, char **) {
  int *out;
  cudaMalloc(&out, 1024);
  pair<<<1, 64>>>(out, make_int2(5, argc));
  braces<<<1, 64>>>(out, {1, 2, 9});

  const dim3 block(24, 2);
  fromBlock<<<1, block>>>(out, block.x);

  defaulted<<<1, 64>>>(out, dim3(6, 7));
  defaulted<<<1, 64>>>(out, dim3(6));

  dim3 grown(3, 3);
  grown.x += argc;
  changed<<<1, 64>>>(out, grown);
}

// FIXED: threadIdx.x / kShapeX + threadIdx.x % shape.y;
// FIXED: make_int2(kShapeX, argc)
// FIXED: {1, 2, kShapeZ}
// FIXED: if (block.x != kWidth)
