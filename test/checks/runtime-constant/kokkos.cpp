// RUN: %check_kerf %s %t --checks=kerf-runtime-constant

#include <Kokkos_Core.hpp>
#include <cstdio>

using Ints = Kokkos::View<int *>;

struct Wrap {
  Ints out;
  int period; // expected-warning {{'period' is always 7, but reaches kernel 'Wrap' at run time, as a modulus}}
  KOKKOS_INLINE_FUNCTION void operator()(int i) const { out(i) += i % period; }
};

class Stencil {
public:
  struct Smooth {};
  Stencil(Ints out, int radius) : out_(out), radius_(radius) {}
  void run() const { Kokkos::parallel_for(Kokkos::RangePolicy<Smooth>(0, 50), *this); }
  KOKKOS_INLINE_FUNCTION void operator()(Smooth, int i) const {
    for (int j = -radius_; j <= radius_; ++j)
      out_(i) += j * j;
  }

private:
  Ints out_;
  int radius_; // expected-warning {{'radius_' is always 2}}
};

// expected-warning@+1 {{'width' is always 12, but reaches kernel 'rows' at run time}}
static long sumOfRows(Ints in, int width) {
  long total = 0;
  Kokkos::parallel_reduce(
      "rows", in.extent(0), KOKKOS_LAMBDA(int i, long &sum) { sum += in(i) + i / width; }, total);
  return total;
}

static void teams(Ints out, int varying) {
  int chunk = 5; // expected-warning {{'chunk' is always 5}}
  const int folded = 3;
  const int size = 100;
  using Policy = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(
      Policy(1, Kokkos::AUTO), KOKKOS_LAMBDA(const Policy::member_type &team) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, size),
                             [&](int i) { out(i) += i / chunk + i / folded + i / varying; });
      });
  int tile = 4; // expected-warning {{'tile' is always 4}}
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {10, 10}),
      KOKKOS_LAMBDA(int i, int j) { out(i * 10 + j) += j % tile; });
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Ints out("out", 100);
  Kokkos::parallel_for(100, Wrap{out, 7});
  Stencil(out, 2).run();
  teams(out, argc);
  std::printf("%ld\n", sumOfRows(out, 12));
}

// FIXED:      static constexpr int period = 7;
// FIXED:      Stencil(Ints out) : out_(out) {}
// FIXED:      static constexpr int radius_ = 2;
// FIXED:      template <int width>
// FIXED-NEXT: static long sumOfRows(Ints in) {
// FIXED:      constexpr int chunk = 5;
// FIXED:      constexpr int tile = 4;
// FIXED:      Wrap{out}
// FIXED:      sumOfRows<12>(out)
