// A lambda without a label goes by its function. nvcc's two sides must give each version's kernel the same name.
// REQUIRES: nvcc
// RUN: %check_specialize %s %t --kernel divide --on by=3 -- --extended-lambda
// RUN: nvcc -std=c++17 --extended-lambda -I%kerf_source/runtime/include -c %t/fixed/%{s:basename} -o %t/a.o
// RUN: llvm-nm -C %t/a.o | grep __wrapper__device_stub_run_each | count 2

template <class F> __global__ void run_each(F body) { body(static_cast<int>(threadIdx.x)); }
template <class F> void each(const F &body) { run_each<<<1, 32>>>(body); }

// FIXED: kerf::versioned(kerf::among<3>(by), [=] __device__(const int by, int i)
void divide(int *p, int by) {
  each([=] __device__(int i) { p[i] /= by; });
}
