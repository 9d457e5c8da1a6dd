// Each fix leaves one place that chooses the number.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

#include <cstdio>

#define TILE 16
#define LAUNCH(kernel, ...) kernel<<<1, 32>>>(__VA_ARGS__)

enum class Mode { Plain, Damped };
struct Options {
  int nx, ny; // expected-warning {{'nx' is always 64}}
  Mode mode;  // expected-warning {{'mode' is always Mode::Damped}}
};
// FIXED:      static constexpr int nx = 64;
// FIXED-NEXT: int ny;
// FIXED-NEXT: static constexpr Mode mode = Mode::Damped;
static Options optionsFor(int size) {
  Options options;
  options.nx = 64;
  options.ny = size;
  options.mode = Mode::Damped;
  return options;
}
// FIXED:      Options options;
// FIXED-NEXT: options.ny = size;
// FIXED-NEXT: return options;
__global__ void byOptions(float *p, Options options) {
  for (int i = threadIdx.x; i < options.ny; i += blockDim.x)
    if (options.mode == Mode::Damped)
      p[i / options.nx] *= 0.5f;
}

// expected-warning@+1 {{'width' is always 10}}
template <typename T> __global__ void generic(T *p, size_t width) { p[threadIdx.x / width] = 1; }
// FIXED: template <size_t width, typename T> __global__ void generic(T *p)

// expected-warning@+1 {{'tile' is always 16}}
__global__ void byMacro(float *p, int tile) { p[threadIdx.x % tile] = 1; }

// expected-warning@+1 {{'width' is always 5}}
__global__ void inMacro(float *p, int width) { p[threadIdx.x / width] = 1; }
// FIXED: inMacro(float *p) { constexpr int width = 5;

// expected-warning@+1 {{'w' is always 7}}
__global__ void wrapped(float *p, int w) { p[threadIdx.x / w] = 1; }
template <class K, class... A> void launch(K kernel, A... arguments) { kernel<<<1, 32>>>(arguments...); }
// FIXED: wrapped(float *p, int /*w*/) { constexpr int w = kWrappedW;

// expected-warning@+1 {{'w' is always 6}} expected-warning@+1 {{'h' is always 12}}
__global__ void derived(float *p, int w, int h) { p[threadIdx.x / w] = threadIdx.x % h; }

// expected-warning@+1 {{'n' is always 3}}
__global__ void polynomial(float *p, int n) {
  for (int i = 0; i < n; ++i)
    p[threadIdx.x] *= p[threadIdx.x];
}
class Solver {
public:
  void step(float *p) {
    polynomial<<<1, 32>>>(p, order_);
  }

private:
  int order_ = 3;
};
// FIXED:      if (order_ != kOrder)
// FIXED-NEXT:   std::abort();
// FIXED:      int order_ = kOrder;

int main(int argc, char **) {
  float *p = nullptr;
  double *q = nullptr;
  byOptions<<<1, 32>>>(p, optionsFor(argc));
  generic<<<1, 32>>>(p, 10);
  generic<double><<<1, 32>>>(q, 10);
  // FIXED:      generic<10><<<1, 32>>>(p);
  // FIXED-NEXT: generic<10, double><<<1, 32>>>(q);
  byMacro<<<1, 32>>>(p, TILE);
  // FIXED: byMacro<TILE><<<1, 32>>>(p);
  LAUNCH(inMacro, p, 5);
  launch(wrapped, p, 7);
  int w = 6, h = w * 2;
  // FIXED:      constexpr int w = 6;
  // FIXED-NEXT: constexpr int h = w * 2;
  derived<<<w, h>>>(p, w, h);
  Solver().step(p);
}
// PTX-NOT: {{div|rem}}.{{[su]}}
