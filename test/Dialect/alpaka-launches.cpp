// Buffers and work divisions, on a CPU.
// RUN: %check_kerf %s %t -- -I%S/Inputs

#include <alpaka/alpaka.hpp>
#include <cstdio>

struct Ramp {
  template <class Acc> void operator()(const Acc &acc, int *out, int n) const {
    const int step = alpaka::getWorkDiv<alpaka::Grid, alpaka::Threads>(acc)[0];
    for (int i = alpaka::getIdx<alpaka::Grid, alpaka::Threads>(acc)[0]; i < n; i += step)
      out[i] = i;
  }
};

struct Total {
  // expected-remark@+1 {{'n' is the same in all threads of kernel 'Total'}}
  template <class Acc> void operator()(const Acc &acc, int *a, int n) const {
    int *copy = new int[n]; // expected-warning {{kernel 'Total' allocates from the heap}}
    if (alpaka::oncePerBlock(acc))
      for (int i = 1; i < n; ++i) // expected-remark {{a prefix sum in one thread}}
        a[i] += a[i - 1];
    delete[] copy;
  }
};

int main(int argc, char **) {
  const int n = 10 + argc;
  alpaka::Queue queue;
  auto values = alpaka::allocBuf<int, int>(0, n);
  alpaka::memset(queue, values, 0); // expected-warning {{'values' is cleared here}}
  const alpaka::WorkDiv forGpu(40, 256, 1);
  // expected-remark@+1 {{kernel 'Ramp' runs on a CPU, but is launched as for a GPU, with blocks of 256 threads}}
  alpaka::exec<alpaka::AccCpuThreads>(queue, forGpu, Ramp{}, values.data(), n);
  alpaka::exec<alpaka::Acc>(queue, {1, 1, 1}, Total{}, values.data(), n);
  std::printf("%d\n", values.data()[n - 1]);
}

// FIXED: auto values =
// FIXED-NEXT: forGpu(40, 256, 1);
