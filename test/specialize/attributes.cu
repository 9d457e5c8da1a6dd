// REQUIRES: nvcc
// RUN: %check_specialize %s %t --kernel blur --on radius=1,2
// RUN: cd %t/fixed && kerf specialize --kernel blur --on radius=5 %{s:basename} -- nvcc && grep -v RUN %{s:basename} | grep -o 'among<5>' | count 3

__global__ void blur(float *p, int radius) {
  for (int d = 0; d < radius; ++d)
    p[threadIdx.x] += p[d];
}

int main(int radius, char **) {
  int grid = 0, block = 0;
  // FIXED: kerf::set_for_versions(kerf::among<1, 2>(std::optional<int>()), [&](auto radius_choice) { return cudaFuncSetAttribute(blur<decltype(radius_choice)>,
  cudaFuncSetAttribute(blur, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16);
  // FIXED: (&grid, &block, kerf::heaviest_version(kerf::among<1, 2>(std::optional<int>()), [&](auto radius_choice) { return blur<decltype(radius_choice)>; }));
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, blur);
  blur<<<grid, block, 1 << 16>>>(nullptr, radius);
}
