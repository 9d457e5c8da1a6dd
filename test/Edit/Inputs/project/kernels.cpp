#include "kernels.h"

template <class F> void forall(int count, F body);

void wrap(int *values, int count, int period) {
  forall(count, [=](int i) { values[i] %= period; });
}
