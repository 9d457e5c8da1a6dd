// RUN: %check_specialize %s %t --kernel energy --on 'couplings={0.25,-3}' --switch HARD
// RUN: g++ -std=c++17 -DHARD -I%kerf_source/runtime/include %t/fixed/table.cpp -o %t/hard
// RUN: %t/hard | FileCheck %s --check-prefix=SAME
// RUN: not --crash %t/hard other 2>&1 | FileCheck %s --check-prefix=LOUD
// RUN: g++ -std=c++17 -DHARD=0 -I%kerf_source/runtime/include %t/fixed/table.cpp -o %t/soft
// RUN: %t/soft other | FileCheck %s --check-prefix=SOFT
// SAME: -2.5
// LOUD: kerf: this build hard-codes -3, which cannot be set to -2
// SOFT: -1.5

#include <cstdio>
#include <cstring>

// FIXED: static constexpr double couplings[2] = {0.25, -3};
// FIXED: static double couplings[2] = {1, 1};
static double couplings[2] = {1, 1};

double energy(double x) { return couplings[0] * x + couplings[1]; }

int main(int count, char **) {
  const double first = 0.25;
  // FIXED: kerf::set_bytes(couplings, &first, sizeof first);
  // FIXED-NEXT: kerf::set_value(couplings[1], count - 4);
  std::memcpy(couplings, &first, sizeof first);
  couplings[1] = count - 4;
  std::printf("%g\n", energy(2));
}
