// Calls that stay calls without any attribute.
// RUN: %check_kerf %s %t --checks=kerf-noinline-device-call

struct Tree {
  const Tree *left, *right;
  float weight;
};
__device__ float weigh(const Tree *t) {
  if (!t)
    return 0;
  const float left = weigh(t->left); // expected-warning {{this recursive call of 'weigh' cannot be inlined}}
  return left * t->weight;
}
__device__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
template <int Depth> __device__ float power(float x) {
  if constexpr (Depth == 0)
    return 1;
  else
    return x * power<Depth - 1>(x);
}
__global__ void recursion(float *p, const Tree *trees, int n) {
  p[threadIdx.x] = weigh(trees + threadIdx.x) + gcd(threadIdx.x, n) + power<3>(p[0]);
}

using Step = float (*)(float);
__device__ float half(float x) { return x / 2; }
__device__ float twice(float x) { return x * 2; }
__device__ Step steps[] = {half, twice};
__device__ float applyTwice(Step step, float x) { return step(step(x)); }
template <class T> struct Chosen {
  static constexpr auto step = T::template step<float>;
};
struct Halving {
  template <class T> static __device__ T step(T x) { return x / 2; }
};
template <Step Fixed> __global__ void pointers(float *p, int which) {
  for (int i = 0; i < 100; ++i) {
    p[i] = steps[which](p[i]); // expected-warning {{this call through a pointer cannot be inlined}}
    p[i] = applyTwice(half, p[i]) + Fixed(p[i]) + Chosen<Halving>::step(p[i]);
  }
}
template __global__ void pointers<twice>(float *, int);

struct Shape {
  __device__ virtual float area() const { return 0; }
};
struct Square final : Shape {
  __device__ float area() const override { return 1; }
};
__global__ void virtuals(float *p, Shape **shapes, Square *squares) {
  p[threadIdx.x] = shapes[threadIdx.x]->area(); // expected-warning {{this virtual call cannot be inlined}}
  const Square own;
  const Shape &seen = own;
  p[threadIdx.x] += squares[threadIdx.x].area() + seen.area();
}
__global__ void once(float *p, Shape **shapes) { *p = shapes[0]->area(); }
void measure(float *p, Shape **shapes) { once<<<1, 1>>>(p, shapes); }
