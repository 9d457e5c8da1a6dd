// A loop over the elements walks by blocks where that keeps its meaning, and then vectorises.
// RUN: %check_layout %s %t --type Body --to aosoa:8
// RUN: g++ -std=c++17 -I%kerf_source/runtime/include -O3 -S -o - %t/fixed/loops.cpp | FileCheck %s
// REQUIRES: x86_64
// CHECK-LABEL: {{^}}_Z4push
// CHECK-NOT:   .cfi_endproc
// CHECK:       mulps
#include <cstdio>
#include <vector>

struct Body {
  float x, v;
  int kind;
};

void push(Body *p, int n, float dt) {
  for (int i = 0; i < n; ++i)
    p[i].x += dt * p[i].v;
}
// FIXED: kerf::for_each_index<int>(0, n, [&](int, auto &&p_i) {
// FIXED-NEXT: p_i.x += dt * p_i.v; }, p);

#define ONLY_WHEN_DEBUGGING(test)
void halt(Body *p, int n) {
  for (int i = 0; i < n; ++i) {
    ONLY_WHEN_DEBUGGING(i < 100);
    p[i].kind += 1;
  }
}
// FIXED: kerf::for_each_index<int>(0, n, [&](int i {{..}}maybe_unused]], auto &&p_i)

int mix(Body *p, const std::vector<Body> &q, const Body *maybe) {
  int k;
  for (k = 1; k < q.size(); k++) {
    p[k].x += q[k].v + p[k - 1].x;
    if (k % 3 == 0)
      continue;
    if (maybe)
      p[k].v = maybe[k].v;
  }
  return k;
}
// FIXED:      k = kerf::for_each_index<int>(1, q.size(), [&](int k_now, auto &&p_k, auto &&q_k) __attribute__((always_inline)) { k = k_now;
// FIXED-NEXT: p_k.x += q_k.v + p[k - 1].x;
// FIXED:      return;
// FIXED:      p_k.v = maybe[k].v;

extern int limit;
void shrink() { --limit; }
int limit = 30;
int less(int by = limit--) { return by; }
void lower(int &bound) { --bound; }

float twice(float value) { return 2 * value; }
void scale(Body *p) {
  for (int i = 0; i < limit; ++i)
    p[i].x = twice(p[i].x);
}
// FIXED: kerf::for_each_index<int>(0, limit,

struct Shrinks {
  ~Shrinks() { --limit; }
};
void grow(std::vector<Body> &all) { all.resize(2 * all.size()); }

void stay(Body *p, int n, std::vector<Body> &grows) {
  for (int i = 0; i < n; ++i) {
    if (p[i].kind == 20)
      break;
  }
  for (int i = 0; i < limit; ++i) {
    p[i].x += 1;
    shrink();
  }
  for (int i = 0; i < n; ++i) {
    p[i].x += 2;
    n -= i % 2;
  }
  for (int i = 0; i < n; ++i)
    p[i].x += ++i;
  for (int i = 0; i < 9; ++i) {
    grows[i].x += 1;
    grow(grows);
  }
  for (int i = 0; i < 9; ++i) {
    p[i].x += 3;
    ++p;
  }
  for (int i = 0; i < limit; ++i) {
    const Shrinks atEnd{};
    p[i].x += 5;
  }
  limit = 30;
  for (int i = 0; i < limit; ++i)
    p[i].x += less();
  for (int i = 0; i < limit; ++i) {
    p[i].x += 6;
    lower(limit);
  }
  const int &bound = limit;
  for (int i = 0; i < bound; ++i) {
    p[i].x += 4;
    --limit;
  }
  const int &count = p[2].kind;
  for (int i = 0; i < count; ++i)
    p[i].kind = 0;
#pragma omp simd
  for (int i = 0; i < n; ++i)
    p[i].v += 1;
}
// FIXED:     void stay
// FIXED-NOT: for_each_index
// FIXED:     int main

int main() {
  std::vector<Body> all(45), other(41);
  for (int i = 0; i < 41; ++i)
    other[i] = all[i] = {1.0f * i, 0.5f * i, i};
  push(all.data() + 3, 40, 2);
  push(all.data(), -1, 2);
  std::printf("%d\n", mix(all.data(), other, nullptr) + mix(all.data() + 2, other, other.data()));
  halt(all.data(), 9);
  scale(all.data());
  stay(all.data(), 45, other);
  for (const Body &each : all)
    std::printf("%g %g\n", each.x, each.v);
  std::printf("%g\n", other[8].x);
}
