// The compiler sees a library's function through the pointer, as it does the user's.
// RUN: %check_kerf %s %t --checks=kerf-noinline-device-call

template <int Distance> __device__ inline void fold(int *p, int (*join)(int, int)) {
  p[threadIdx.x] = join(p[threadIdx.x], p[threadIdx.x + Distance]);
  if constexpr (Distance > 1)
    fold<Distance / 2>(p, join);
}

__global__ void greatest(int *p) { fold<1 << 20>(p, max); }
// PTX-NOT: call
