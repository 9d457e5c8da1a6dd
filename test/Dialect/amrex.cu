// RUN: %check_kerf %s %t --checks=kerf-strided-access,kerf-contended-atomic,kerf-dead-initialization -- -I%S/Inputs --extended-lambda

#include <AMReX_Gpu.H>

void right(amrex::MultiFab &level, amrex::Box box) {
  const auto c = level.array(0);
  amrex::ParallelFor(box, [=] __device__(int i, int j, int k) { c(i, j, k) += c(i, j + 1, k); });
  amrex::ParallelFor(level, [=] __device__(int b, int i, int j, int k) { c(i, j, k) += b; });
}

void swapped(amrex::MultiFab &level, amrex::Box box) {
  const auto a = level.array(0), other = level.array(1);
  // expected-warning@+1 {{of the kernel in 'swapped' write 'a' a whole column apart}}
  amrex::ParallelFor(box, [=] __device__(int i, int j, int k) { a(k, j, i) = 1; });
  amrex::ParallelFor(box, box, [=] __device__(int i, int j, int k) { other(i, j, k) = 2; },
                     [=] __device__(int i, int j, int k) { a(j, i, k) = 3; }); // expected-warning {{a whole column apart}}
}

void sum(double *total, const double *values, int count) {
  // expected-warning@+1 {{all aim this atomic at one address}}
  amrex::ParallelFor(count, [=] __device__(int i) { amrex::Gpu::Atomic::AddNoRet(total, values[i]); });
}

void covered(int count, double *result) {
  double *values;
  cudaMalloc(&values, count * sizeof(double));
  cudaMemset(values, 0, count * sizeof(double)); // expected-warning {{'values' is cleared here}}
  amrex::ParallelFor(count, [=] __device__(int i) { values[i] = i; });
  cudaMemcpy(result, values, count * sizeof(double), cudaMemcpyDeviceToHost);
}
// FIXED:      void covered(
// FIXED-NOT:  cudaMemset
// FIXED:      void boxMayBeEmpty(

void boxMayBeEmpty(amrex::Box box, int *result) {
  int *flag;
  cudaMalloc(&flag, sizeof(int));
  cudaMemset(flag, 0, sizeof(int));
  amrex::ParallelFor(box, [=] __device__(int, int, int) { *flag = 1; });
  cudaMemcpy(result, flag, sizeof(int), cudaMemcpyDeviceToHost);
}
