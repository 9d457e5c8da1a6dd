// RUN: %check_kerf %s %t --checks=-kerf-specializable-value -- -I%S/Inputs -DOLD_NAMES

#include <alpaka/alpaka.hpp>
#include <cstdio>

struct Count {
  // expected-warning@+2 {{'period' is always 6}}
  template <class Acc>
  ALPAKA_FN_ACC void operator()(const Acc &acc, int *out, int n, int period, int used) const {
    const int first = alpaka::idx::getIdx<alpaka::Block, alpaka::Threads>(acc)[0];
    const int step = alpaka::workdiv::getWorkDiv<alpaka::Block, alpaka::Threads>(acc)[0];
    auto &bins = alpaka::block::shared::st::allocVar<int[256], __COUNTER__>(acc);
    for (int i = first; i < 256; i += step) // expected-warning {{'bins' is only read below 'used'}}
      bins[i] = 0;
    alpaka::block::sync::syncBlockThreads(acc);
    for (int i = first; i < n; i += step)
      alpaka::atomic::atomicOp<alpaka::atomic::op::Add>(acc, &bins[i % period], i);
    alpaka::block::sync::syncBlockThreads(acc);
    for (int i = first; i < used; i += step)
      out[i] = bins[i];
  }
};

int main(int argc, char **) {
  alpaka::Queue queue;
  int out[16] = {};
  alpaka::queue::enqueue(queue, alpaka::kernel::createTaskKernel<alpaka::Acc>({}, Count{}, &out[0], 100 * argc, 6, 5 + argc));
  for (int each : out)
    std::printf("%d\n", each);
}

// FIXED: constexpr int period = 6;
// FIXED: i < used && i < 256
