// RUN: %check_kerf %s %t --checks=kerf-runtime-constant
// Each kernel gets 4 from main, and something else by way of a library template.

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#define KERNEL(name) __global__ void name(int *p, int n) { p[threadIdx.x] /= n; }
KERNEL(byFunctor)
KERNEL(byOperator)
KERNEL(byConstructor)
int *out;

struct Launcher {
  void operator()(int n) const { byFunctor<<<1, 64>>>(out, n); }
};

int2 operator+(int2 sum, int n) {
  byOperator<<<1, 64>>>(out, n);
  return sum;
}

struct Stage {
  explicit Stage(int n) { byConstructor<<<1, 64>>>(out, n); }
};

// expected-warning@+1 {{'n' is always 4}}
__global__ void byNobody(int *p, int n) { p[threadIdx.x] /= n; }
// FIXED: template <int n>

int main(int argc, char **) {
  std::vector<int> sizes(3, argc);
  Launcher()(4);
  std::for_each(sizes.begin(), sizes.end(), Launcher());
  std::accumulate(sizes.begin(), sizes.end(), int2() + 4);
  std::vector<Stage> stages{Stage(4)};
  stages.emplace_back(argc);
  byNobody<<<1, 64>>>(out, 4);
}
