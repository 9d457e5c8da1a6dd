// RUN: %check_kerf %s %t --checks=kerf-specializable-value

// expected-warning@+3 {{'taps' is the same in all threads of kernel 'smooth', but only known at run time, as a trip count}}
// expected-note@+2 {{the values seen are 3, 7}}
// expected-note@+1 {{run: kerf specialize --kernel smooth --on taps=3,7}}
__global__ void smooth(const float *in, float *out, int n, int taps) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    for (int k = 0; k < taps; ++k) // expected-note {{it is a trip count here}}
      out[i] += in[i + k];
}

struct Shape {
  int rows, columns; // expected-note {{the source shows none of its values}}
};
__device__ int rowOf(int i, const Shape &shape) { return i / shape.columns; }
// expected-remark@+2 {{'shape.columns' is the same in all threads of kernel 'unravel', but only known at run time, as a divisor}}
// expected-note@+1 {{--kernel unravel --divisor shape.columns}}
__global__ void unravel(int *out, Shape shape) {
  out[threadIdx.x] = rowOf(threadIdx.x, shape);
}

// expected-remark@+2 {{as the subscript of a local array}}
// expected-note@+1 {{--on axis=0,1,2}}
__global__ void shift(int *out, int axis) {
  int by[3] = {0, 0, 0};
  by[axis] = 1;
  out[threadIdx.x] = by[0] + 2 * by[1] + 3 * by[2];
}

enum class Mode { Add, Subtract };
// expected-remark@+2 {{as a condition in a loop}}
// expected-note@+1 {{--on mode=Mode::Add,Mode::Subtract}}
__global__ void combine(float *a, Mode mode) {
  for (int k = 0; k < 100; ++k)
    a[k] += mode == Mode::Add ? k : -k;
}

// One that is always the same, one that differs by thread, a bound, and a
// branch outside any loop.
__global__ void others(int *a, int always, int n, bool clamp) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int k = 0; k < a[i]; ++k)
    a[i + k] /= always;
  if (clamp)
    a[i] = 0;
}

int main(int argc, char **) {
  smooth<<<8, 64>>>(nullptr, nullptr, argc, 3); // expected-note {{the value 3}}
  smooth<<<8, 64>>>(nullptr, nullptr, argc, 7);
  unravel<<<1, 64>>>(nullptr, {argc, argc + 1});
  shift<<<1, 64>>>(nullptr, argc);
  combine<<<1, 1>>>(nullptr, argc > 1 ? Mode::Add : Mode::Subtract);
  others<<<8, 64>>>(nullptr, 5, argc, argc > 2);
}
