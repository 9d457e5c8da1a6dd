// A kernel's restricted pointer stays one: nvcc loads each field once, through the read-only cache.
// RUN: %check_layout %s %t --type P --to aosoa:32
// DEFINE: %{nvcc} = nvcc -Werror=all-warnings -std=c++17 -I%kerf_source/runtime/include -ptx -o - %t/fixed/restrict.cu
// RUN: %{nvcc} | FileCheck %s
// RUN: %{nvcc} -DP_LANES=kerf::aos | FileCheck %s
// RUN: %{nvcc} -DP_LANES=kerf::soa > %t.ptx
// CHECK-LABEL:   .entry {{.*}}mix
// CHECK-COUNT-3: ld.global.nc.f32
// CHECK-NOT:     ld.global
// CHECK:         .entry

struct P {
  float x, y, z;
};

__global__ void mix(P *out, const P *in);
// FIXED: void mix(kerf::restrict_view<P, P_LANES> out, kerf::restrict_view<const P, P_LANES> in);

__global__ void mix(P *__restrict__ out, const P *const __restrict__ in) {
  // FIXED:      void mix(kerf::restrict_view<P, P_LANES> out_argument, {{.*}} in_argument) {
  // FIXED-DAG:  auto out = kerf::unpack(out_argument);
  // FIXED-DAG:  auto in = kerf::unpack(in_argument);
  if (!in)
    return;
  const int i = threadIdx.x;
  out[i].x = in[i].x * in[i].y;
  out[i].y = in[i].x * in[i].z;
  out[i].z = in[i].x + in[i].y;
}

#define ALONE __restrict__
__global__ void byMacro(P *ALONE p) { P *const ALONE next = p + 1; next->x = 5; }
// FIXED: void byMacro(kerf::restrict_view<P, P_LANES> p_argument) {

// Nothing would convert the arguments of these.
__global__ void byAddress(P *__restrict__ p) { p->x = 1; }
// FIXED: void byAddress(kerf::view<P, P_LANES> p) {
__global__ void fromOwner(P *__restrict__ p) { p->x = 2; }
// FIXED: void fromOwner(kerf::view<P, P_LANES> p) {
__global__ void fromArray(P *__restrict__ p) { p->x = 3; }
// FIXED: void fromArray(kerf::view<P, P_LANES> p) {
template <class T> __global__ void deduced(T *__restrict__ p) { p->x = 4; }
// FIXED: void deduced(kerf::view<T, P_LANES> p) {

// The runtime's function of this name takes no call away.
__device__ float unpack(const P *p) { return p->x; }
__global__ void own(P *p) { p->y = unpack(p); }

struct Owner {
  P *first;
  operator P *() const { return first; }
};
__managed__ P few[8];

int main() {
  P *a, *b;
  cudaMalloc(&a, 99 * sizeof(P));
  cudaMalloc(&b, 99 * sizeof(P));
  mix<<<1, 64>>>(a + 3, &b[35]);
  mix<<<1, 64>>>(a, nullptr);
  cudaLaunchConfig_t config{1, 1};
  cudaLaunchKernelEx(&config, byAddress, a);
  fromOwner<<<1, 1>>>(Owner{a});
  fromArray<<<1, 1>>>(few);
  byMacro<<<1, 1>>>(a);
  own<<<1, 1>>>(a);
  deduced<<<1, 1>>>(b);
}
