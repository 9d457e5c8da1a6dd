// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan -- -I%S/Inputs
#include <alpaka/alpaka.hpp>
#include <cstdio>

using Acc = alpaka::AccCpuSerial;
using Queue = alpaka::QueueCpuBlocking;
using Buffer = alpaka::BufCpu<int>;

struct EachBlock {
  template <class A> void operator()(const A &acc, int *a, int *sums, int n) const {
    const int block = alpaka::getIdx<alpaka::Grid, alpaka::Blocks>(acc)[0];
    const int each = alpaka::getWorkDiv<alpaka::Thread, alpaka::Elems>(acc)[0];
    int sum = 0;
    for (int i = block * each; i < n && i < (block + 1) * each; ++i) {
      sum += a[i];
      a[i] = sum;
    }
    sums[block] = sum;
  }
};

struct Spread {
  template <class A> void operator()(const A &acc, int *a, const int *sums, int n) const {
    const int block = alpaka::getIdx<alpaka::Grid, alpaka::Blocks>(acc)[0];
    const int each = alpaka::getWorkDiv<alpaka::Thread, alpaka::Elems>(acc)[0];
    for (int earlier = 0; earlier < block; ++earlier)
      for (int i = block * each; i < n && i < (block + 1) * each; ++i)
        a[i] += sums[earlier];
  }
};

static alpaka::WorkDivMembers divide(const alpaka::Vec1 &blocks, int each) { return {blocks, alpaka::Vec1::ones(), each}; }

static void whole(Queue &queue, const Buffer &a, int n) {
  const int blocks = (n + 255) / 256;
  const auto sums = alpaka::allocBuf<int, int>({}, blocks);
  const auto shape = divide(blocks, 256);
  alpaka::exec<Acc>(queue, shape, EachBlock{}, alpaka::getPtrNative(a), alpaka::getPtrNative(sums), n); // expected-remark {{several}}
  alpaka::enqueue(queue, alpaka::createTaskKernel<Acc>(shape, Spread{}, alpaka::getPtrNative(a), alpaka::getPtrNative(sums), n));
  alpaka::wait(queue);
}
// UNSAFE:      #include <kerf/alpaka.hpp>
// UNSAFE:      kerf::inclusive_scan_n(queue, alpaka::getPtrNative(a), n, alpaka::getPtrNative(a));
// UNSAFE-NEXT: alpaka::wait(queue);

static void twoQueues(Queue &one, Queue &other, int *a, int n) {
  int sums[8];
  const auto shape = divide((n + 255) / 256, 256);
  // expected-note@+1 {{may use several streams}}
  alpaka::exec<Acc>(one, shape, EachBlock{}, a, &sums[0], n); // expected-remark {{several}}
  alpaka::exec<Acc>(other, shape, Spread{}, a, &sums[0], n);
}

static void otherShapes(Queue &queue, int *a) {
  int sums[8];
  // expected-note@+1 {{could not show}}
  alpaka::exec<Acc>(queue, divide(4, 256), EachBlock{}, a, &sums[0], 1000); // expected-remark {{several}}
  alpaka::exec<Acc>(queue, divide(4, 255), Spread{}, a, &sums[0], 1000);
}

static void readsBetween(Queue &queue, int *a) {
  int sums[4];
  const int *const last = a + 999;
  // expected-note@+1 {{other work}}
  alpaka::exec<Acc>(queue, divide(4, 256), EachBlock{}, a, &sums[0], 1000); // expected-remark {{several}}
  std::printf("%d\n", *last);
  alpaka::exec<Acc>(queue, divide(4, 256), Spread{}, a, &sums[0], 1000);
}
// UNSAFE-NOT: kerf::

int main(int argc, char **) {
  Queue queue, other;
  const int n = 1000 * argc;
  const auto all = alpaka::allocBuf<int, int>({}, n);
  int *a = alpaka::getPtrNative(all);
  for (int i = 0; i < n; ++i)
    a[i] = i % 3 == 0;
  whole(queue, all, n);
  std::printf("%d %d\n", a[256], a[n - 1]);
  for (int i = 0; i < n; ++i)
    a[i] = i == 1;
  twoQueues(queue, other, a, n);
  otherShapes(queue, a);
  readsBetween(queue, a);
}
