// RUN: %check_kerf %s %t --checks=-*,kerf-runtime-constant

// Each call of a constexpr function has the value of its own arguments, template and place.

constexpr int tile(int width, bool wide) { return wide ? 3 * width : width; }
template <int Factor> constexpr int times(int width) { return Factor * width; }
constexpr int here(int line = __builtin_LINE()) { return line; }

// expected-warning@+1 {{'period' is always 9}}
__global__ void same(int *p, int period) { p[threadIdx.x] %= period; }
__global__ void byArgument(int *p, int period) { p[threadIdx.x] %= period; }
__global__ void byTemplate(int *p, int period) { p[threadIdx.x] %= period; }
__global__ void byPlace(int *p, int period) { p[threadIdx.x] %= period; }

int main() {
  int *p;
  cudaMalloc(&p, 128);
  constexpr int named = tile(3, true);
  same<<<1, 32>>>(p, named);
  same<<<1, 32>>>(p, tile(3, true));
  same<<<1, 32>>>(p, tile(9, false));
  byArgument<<<1, 32>>>(p, tile(3, true));
  byArgument<<<1, 32>>>(p, tile(3, false));
  byTemplate<<<1, 32>>>(p, times<3>(3));
  byTemplate<<<1, 32>>>(p, times<5>(3));
  byPlace<<<1, 32>>>(p, here());
  byPlace<<<1, 32>>>(p, here());
}

// FIXED: template <int period>
// FIXED-NEXT: __global__ void same(int *p)
// FIXED: same<tile(3, true)><<<1, 32>>>(p);
