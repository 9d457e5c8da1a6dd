// Only an accelerator that is a GPU minds a stride.
// RUN: %check_kerf %s %t --checks=kerf-strided-access -- -I%S/Inputs

#include <alpaka/alpaka.hpp>

struct OnGpu {
  template <class Acc> ALPAKA_FN_ACC void operator()(const Acc &acc, double *rows) const {
    const auto index = alpaka::getIdx<alpaka::Grid, alpaka::Threads>(acc);
    rows[index[0] * 8] = 0; // expected-warning {{kernel 'OnGpu' write 'rows' 64 bytes apart}}
  }
};
struct OnCpu {
  template <class Acc> ALPAKA_FN_ACC void operator()(const Acc &acc, double *rows) const {
    rows[alpaka::getIdx<alpaka::Grid, alpaka::Threads>(acc)[0] * 8] = 0;
  }
};

void launch(alpaka::Queue &queue, double *rows) {
  alpaka::exec<alpaka::Acc>(queue, {4, 64, 1}, OnGpu{}, rows);
  alpaka::exec<alpaka::AccCpuThreads>(queue, {4, 1, 1}, OnCpu{}, rows);
}
