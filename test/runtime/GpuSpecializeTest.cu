#include "Gpu.h"

#include <gtest/gtest.h>
#include <kerf/specialize.hpp>

namespace {

struct Sizes {
  int rows;
  int columns;
};
__constant__ Sizes current;
__constant__ int captured;
__constant__ constexpr double weights[2] = {0.5, 2};

TEST(GpuSymbol, KnowsWhatTheHostWroteAndNothingElse) {
  EXPECT_FALSE(kerf::written(current.columns, nullptr));
  int value = 7;
  ASSERT_EQ(kerf::write_symbol(current, &value, sizeof value, sizeof(int)),
            cudaSuccess);
  EXPECT_EQ(kerf::written(current.columns, nullptr), 7);
  EXPECT_FALSE(kerf::written(current.rows, nullptr));

  value = 8;
  ASSERT_EQ(kerf::write_symbol_async(current, &value, sizeof value),
            cudaSuccess);
  EXPECT_EQ(kerf::written(current.rows, nullptr), 8);

  int *on_device = nullptr;
  ASSERT_EQ(cudaMalloc(&on_device, sizeof value), cudaSuccess);
  ASSERT_EQ(kerf::write_symbol(current, on_device, sizeof value, 0,
                               cudaMemcpyDefault),
            cudaSuccess);
  EXPECT_FALSE(kerf::written(current.rows, nullptr));
  EXPECT_EQ(kerf::written(current.columns, nullptr), 7);
  cudaFree(on_device);
}

TEST(GpuSymbol, TrustsNoValueThatAGraphMayOutlive) {
  static const int value = 3;
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(kerf::write_symbol(captured, &value, sizeof value), cudaSuccess);
  EXPECT_EQ(kerf::written(captured, stream), 3);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal),
            cudaSuccess);
  EXPECT_FALSE(kerf::written(captured, stream));
  EXPECT_EQ(kerf::write_symbol_async(captured, &value, sizeof value, 0,
                                     cudaMemcpyHostToDevice, stream),
            cudaSuccess);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(kerf::write_symbol(captured, &value, sizeof value), cudaSuccess);
  EXPECT_FALSE(kerf::written(captured, stream));
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
}

TEST(GpuSymbolDeathTest, RefusesOtherValuesForAHardCodedTable) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const double same[] = {0.5, 2}, other = 3;
  EXPECT_EQ(kerf::set_symbol(weights, same, sizeof same), cudaSuccess);
  EXPECT_DEATH(kerf::set_symbol(weights, &other, sizeof other, sizeof other),
               "hard-codes 2, which cannot be set to 3");
}

template <class T>
__global__ void count_wrong(kerf::divisor<T> quick, unsigned *wrong) {
  const auto x = static_cast<T>((blockIdx.x * blockDim.x + threadIdx.x + 1) *
                                0x9e3779b97f4a7c15ULL);
  if (x / quick != x / quick.value() || x % quick != x % quick.value())
    atomicAdd(wrong, 1);
}

TEST(GpuDivisor, AgreesWithTheDevicesDivision) {
  unsigned *wrong = nullptr;
  ASSERT_EQ(cudaMallocManaged(&wrong, sizeof *wrong), cudaSuccess);
  *wrong = 0;
  for (const long d : {1L, -1L, 7L, -641L, 1L << 30, (1L << 40) + 3}) {
    count_wrong<int><<<256, 256>>>(static_cast<int>(d), wrong);
    count_wrong<unsigned><<<256, 256>>>(static_cast<unsigned>(d), wrong);
    count_wrong<long><<<256, 256>>>(d, wrong);
    count_wrong<unsigned long><<<256, 256>>>(d, wrong);
  }
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*wrong, 0U);
  cudaFree(wrong);
}

} // namespace
