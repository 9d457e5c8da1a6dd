// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan
#include <Kokkos_Core.hpp>

using Table = Kokkos::View<int **>;
using Team = Kokkos::TeamPolicy<>::member_type;

void inOneThread(Kokkos::View<int *> a, int n) {
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(1, Kokkos::AUTO), KOKKOS_LAMBDA(const Team &team) {
        Kokkos::single(Kokkos::PerTeam(team), [&] {
          for (int i = 1; i < n; ++i) // expected-remark {{in one thread}}
            a(i) += a(i - 1);
        });
      });
}

void eachRow(Table table, int rows, int n) {
  for (int row = 0; row < rows; ++row)
    Kokkos::parallel_scan( // expected-remark {{once for each array}}
        n, KOKKOS_LAMBDA(int i, int &sofar, bool last) {
          sofar += table(row, i);
          if (last)
            table(row, i) = sofar;
        });
}

void eachStep(Kokkos::View<int *> a, int steps, int n) {
  for (int step = 0; step < steps; ++step)
    Kokkos::parallel_scan(
        n, KOKKOS_LAMBDA(int i, int &sofar, bool last) {
          sofar += a(i) + step;
          if (last)
            a(i) = sofar;
        });
}
