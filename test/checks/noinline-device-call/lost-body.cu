// A template that an error keeps from being instantiated is not in another file.
// RUN: %check_kerf %s %t --allow-errors --no-compile --checks=kerf-noinline-device-call -- -rdc=true

template <typename T> __device__ void step(T *p) {
  UNDEFINED_MACRO(p);
  auto &lost = T::missing(p);
  for (auto each : lost)
    *p = each;
}

__global__ void run(float *p) {
  for (int i = 0; i < 100; ++i)
    step(p + i);
}
