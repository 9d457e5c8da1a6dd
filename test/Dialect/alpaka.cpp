// RUN: %check_kerf %s %t -- -I%S/Inputs

#include <alpaka/alpaka.hpp>
#include <cstdio>

// expected-warning@+1 {{'weight' is kept from being inlined, yet kernel 'Count' calls it in a loop}}
ALPAKA_FN_ACC __attribute__((noinline)) int weight(int i) { return i + 1; }
ALPAKA_FN_ACC __attribute__((noinline)) int header(int i) { return -i; }

struct Count {
  // expected-warning@+2 {{'period' is always 6, but reaches kernel 'Count' at run time, as a modulus}}
  template <class Acc>
  ALPAKA_FN_ACC void operator()(const Acc &acc, int *out, int n, int period, int used) const {
    auto &bins = alpaka::declareSharedVar<int[256], __COUNTER__>(acc);
    for (int i : alpaka::uniformElements(acc, 256)) // expected-warning {{'bins' is only read below 'used'}}
      bins[i] = 0;
    alpaka::syncBlockThreads(acc);
    for (int i : alpaka::uniformElements(acc, n))
      alpaka::atomicAdd(acc, &bins[i % period], weight(i));
    alpaka::syncBlockThreads(acc);
    for (int i : alpaka::uniformElements(acc, used))
      out[i] = bins[i];
    if (alpaka::oncePerBlock(acc))
      out[used] = header(n);
  }
};

struct Scale {
  int divisor; // expected-warning {{'divisor' is always 3}}
  template <class Acc> ALPAKA_FN_ACC void operator()(const Acc &acc, int *out) const {
    out[alpaka::getIdx<alpaka::Grid, alpaka::Threads>(acc)[0]] /= divisor;
  }
};

int main(int argc, char **) {
  alpaka::Queue queue;
  int out[16] = {};
  alpaka::exec<alpaka::Acc>(queue, {}, Count{}, &out[0], 100 * argc, 6, 5 + argc);
  alpaka::exec<alpaka::Acc>(queue, {}, Scale{3}, &out[0]);
  for (int each : out)
    std::printf("%d\n", each);
}

// FIXED: ALPAKA_FN_ACC int weight(int i)
// FIXED: ALPAKA_FN_ACC __attribute__((noinline)) int header(int i)
// FIXED: constexpr int period = 6;
// FIXED: uniformElements(acc, static_cast<unsigned>(used) < 256 ? used : 256)
// FIXED: static constexpr int divisor = 3;
