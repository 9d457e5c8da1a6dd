// A value that is always one of a few constants is a warning, where a constant would be.
// RUN: %check_kerf %s %t

// expected-warning@+1 {{'width' is the same in all threads of kernel 'rows'}}
__global__ void rows(int *p, int width) { p[threadIdx.x] /= width; } // expected-note {{the values seen are 8, 32}}
template <int Width> void run(int *p) { rows<<<1, 32>>>(p, Width); }

// expected-remark@+1 {{'axis' is the same in all threads of kernel 'pick', but only known at run time, as the value of a switch}}
__global__ void pick(int *p, int axis, int mode) {
  switch (axis) {
  case 0:
    p[threadIdx.x] = 1;
    break;
  default:
    p[threadIdx.x] += 2;
  }
  switch (mode) {
  case 0:
    p[threadIdx.x] *= 3;
  }
}

// expected-remark@+1 {{'width' is the same in all threads of kernel 'open'}}
__global__ void open(int *p, int width) { p[threadIdx.x] /= width; }

int main(int argc, char **) {
  int *p;
  cudaMalloc(&p, 128);
  run<32>(p), run<8>(p);
  pick<<<1, 32>>>(p, 0, argc);
  pick<<<1, 32>>>(p, 1, argc);
  open<<<1, 32>>>(p, 3);
  open<<<1, 32>>>(p, 5);
  open<<<1, 32>>>(p, argc);
}
