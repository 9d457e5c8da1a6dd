// RUN: clang++ -O2 -g -fverify-intermediate-code -fpass-plugin=$(kerf --print-plugin=llvm) %s -o %t \
// RUN:   -Rpass=kerf-specialize -mllvm -kerf-specialize-on=app::wrap:size=8 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// RUN: clang++ -O2 -fpass-plugin=%plugin %s -S -emit-llvm -o - | FileCheck %s --check-prefix=IR
// RUN: clang++ -O0 -fpass-plugin=%plugin %s -o %t && %t | FileCheck %s

#include <cstdio>

namespace app {
// REMARK-DAG: 'app::wrap(unsigned int, unsigned int)' has 2 versions
unsigned wrap(unsigned x, unsigned size) { return x % size; }
} // namespace app

// REMARK-DAG: 'step(long, long, bool)' has 8 versions
// IR-LABEL: define {{.*}}step
// IR-NOT:   annotation
// IR:       switch i64
// IR-DAG:   sdiv i64 %{{.*}}, 7
// IR-DAG:   sdiv i64 %{{.*}}, %
[[gnu::noinline]] long step(long x, [[clang::annotate("kerf.specialize", 0, -1, 7)]] long n,
                            [[clang::annotate("kerf.specialize", true)]] bool twice) {
  static long calls = 0;
  x = n == 0 ? x : x / n;
  n += ++calls;
  return twice ? 2 * x + n : x + n;
}

int main() {
  // CHECK: 141 -69 30 18 5 1
  for (long n : (long[]){0, -1, 7, 9})
    std::printf("%ld ", step(70 - (n == 9) * 25, n, n % 7 == 0));
  std::printf("%u %u\n", app::wrap(13, 8), app::wrap(13, 3));
}
