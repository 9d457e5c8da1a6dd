#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  int devices = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&devices)) {
    std::printf("Skipped, for want of a GPU: %s\n", cudaGetErrorString(error));
    // CTest's SKIP_RETURN_CODE.
    return 77;
  }
  return RUN_ALL_TESTS();
}
