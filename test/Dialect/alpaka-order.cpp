// A task runs when it is enqueued, and a copy is as long as its source.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization -- -I%S/Inputs -DOLD_NAMES
#include <alpaka/alpaka.hpp>
#include <cstdio>

struct Number {
  template <class Acc> ALPAKA_FN_ACC void operator()(const Acc &, int *out, int n) const {
    for (int i = 0; i < n; ++i)
      out[i] = i + 1;
  }
};

static int later(alpaka::Queue &queue, int n) {
  auto all = alpaka::allocBuf<int, int>(0, n);
  alpaka::memset(queue, all, 0);
  const auto task = alpaka::kernel::createTaskKernel<alpaka::Acc>(alpaka::WorkDiv(1, 1, 1), Number{}, all.data(), n);
  const int before = all.data()[0];
  alpaka::queue::enqueue(queue, task);
  return before;
}

static int atOnce(alpaka::Queue &queue, int n) {
  auto all = alpaka::allocBuf<int, int>(0, n);
  alpaka::memset(queue, all, 0); // expected-warning {{is cleared}}
  const auto task = alpaka::kernel::createTaskKernel<alpaka::Acc>(alpaka::WorkDiv(1, 1, 1), Number{}, all.data(), n);
  alpaka::queue::enqueue(queue, task);
  return all.data()[0];
}
// FIXED-LABEL: int atOnce
// FIXED: allocBuf
// FIXED-NEXT: createTaskKernel

static int padded(alpaka::Queue &queue, int n) {
  auto few = alpaka::allocBuf<int, int>(0, n), all = alpaka::allocBuf<int, int>(0, 2 * n);
  alpaka::memset(queue, few, 1);
  alpaka::memset(queue, all, 0);
  alpaka::memcpy(queue, all, few);
  return all.data()[2 * n - 1];
}

int main(int argc, char **) {
  alpaka::Queue queue;
  std::printf("%d %d %d\n", later(queue, 8 * argc), atOnce(queue, 8 * argc), padded(queue, 8 * argc));
}
