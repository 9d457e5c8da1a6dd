// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan
#include <Kokkos_Core.hpp>
#include <cstdio>

struct Table {
  Kokkos::View<int *> offsets, scratch, kept;
  int n;

  void finish() const {
    Kokkos::parallel_for((n + 63) / 64, [*this](int c) { // expected-remark {{several}}
      int sum = 0;
      for (int i = c * 64; i < n && i < (c + 1) * 64; ++i)
        offsets(i) = sum += offsets(i);
      scratch(c) = sum;
    });
    Kokkos::parallel_for(n, [*this](int i) {
      for (int c = 0; c < i / 64; ++c)
        offsets(i) += scratch(c);
    });
  }
  // UNSAFE: kerf::inclusive_scan_n(Kokkos::DefaultExecutionSpace(), offsets.data(), n, offsets.data());

  void finishAndKeep() const {
    Kokkos::parallel_for((n + 63) / 64, [*this](int c) { // expected-remark {{several}}
      int sum = 0;
      for (int i = c * 64; i < n && i < (c + 1) * 64; ++i)
        offsets(i) = sum += offsets(i);
      kept(c) = sum;
    });
    Kokkos::parallel_for(n, [*this](int i) {
      for (int c = 0; c < i / 64; ++c)
        offsets(i) += kept(c);
    });
  }
  // UNSAFE-NOT: kerf::
  int firstSum() const { return kept(0); }
};

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const int n = 200 * argc;
  using Ints = Kokkos::View<int *>;
  const Table all{Ints("offsets", n), Ints("scratch", n), Ints("kept", n), n};
  all.offsets(1) = 1;
  all.finish();
  all.finishAndKeep();
  std::printf("%d %d\n", all.offsets(n - 1), all.firstSum());
}
