// A loop fetches ahead if it uses most of each element, and comes by only once.
// RUN: %check_layout %s %t --type Body --to aosoa:8
#include <cstdio>
#include <vector>

struct Body {
  double x, v, rest[5], mass;
};

double spin(Body copy) { return copy.rest[0] * copy.x; }
double momentum(const Body &b) { return b.mass * b.v; }

int main() {
  const int n = 5000;
  std::vector<Body> all(n);
  for (int i = 0; i < n; ++i) {
    Body &b = all[i];
    b.x = b.v = b.mass = b.rest[0] = i % 13;
  }
  // FIXED: }, kerf::prefetched(all));
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += spin(all[i]);
  // FIXED: sum += spin(all_i); }, kerf::prefetched(all));
  for (int i = 0; i < n; ++i)
    sum += momentum(all[i]);
  // FIXED: sum += momentum(all_i); }, all);
  for (int i = 0; i < 9; ++i)
    for (int j = 0; j < n; ++j)
      sum += all[i].x * spin(all[j]);
  // FIXED: spin(all_j); }, all);
  std::printf("%.17g\n", sum);
}
