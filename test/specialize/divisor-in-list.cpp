// A field gets a declaration of its own.
// RUN: %check_specialize %s %t --kernel checksum --divisor nx --divisor ny

#include <cstdio>

struct Grid {
  int nw, nx, ny = 1, nz;
};
// FIXED:      int nw;
// FIXED-NEXT: kerf::divisor<int> nx;
// FIXED-NEXT: kerf::divisor<int> ny = 1;
// FIXED-NEXT: int nz;

long checksum(const Grid &grid) {
  long sum = 0;
  for (int cell = 0; cell < 100 * grid.nz; ++cell)
    sum += cell / grid.nx * grid.nw + cell % grid.ny;
  return sum;
}

int main(int argc, char **) { std::printf("%ld\n", checksum({2, 7 * argc, 5 * argc, 3})); }
