#include "Gpu.h"

#include <gtest/gtest.h>
#include <kerf/specialize.hpp>

namespace {

struct Sizes {
  int Rows;
  int Columns;
};
__constant__ Sizes Current;
__constant__ int Captured;
__constant__ constexpr double Weights[2] = {0.5, 2};

TEST(GpuSymbol, KnowsWhatTheHostWroteAndNothingElse) {
  EXPECT_FALSE(kerf::written(Current.Columns, nullptr));
  int Value = 7;
  ASSERT_EQ(kerf::write_symbol(Current, &Value, sizeof Value, sizeof(int)),
            cudaSuccess);
  EXPECT_EQ(kerf::written(Current.Columns, nullptr), 7);
  EXPECT_FALSE(kerf::written(Current.Rows, nullptr));

  Value = 8;
  ASSERT_EQ(kerf::write_symbol_async(Current, &Value, sizeof Value),
            cudaSuccess);
  EXPECT_EQ(kerf::written(Current.Rows, nullptr), 8);

  int *OnDevice = nullptr;
  ASSERT_EQ(cudaMalloc(&OnDevice, sizeof Value), cudaSuccess);
  ASSERT_EQ(
      kerf::write_symbol(Current, OnDevice, sizeof Value, 0, cudaMemcpyDefault),
      cudaSuccess);
  EXPECT_FALSE(kerf::written(Current.Rows, nullptr));
  EXPECT_EQ(kerf::written(Current.Columns, nullptr), 7);
  cudaFree(OnDevice);
}

TEST(GpuSymbol, TrustsNoValueThatAGraphMayOutlive) {
  static const int Value = 3;
  cudaStream_t Stream = nullptr;
  cudaGraph_t Graph = nullptr;
  ASSERT_EQ(cudaStreamCreate(&Stream), cudaSuccess);
  ASSERT_EQ(kerf::write_symbol(Captured, &Value, sizeof Value), cudaSuccess);
  EXPECT_EQ(kerf::written(Captured, Stream), 3);
  ASSERT_EQ(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal),
            cudaSuccess);
  EXPECT_FALSE(kerf::written(Captured, Stream));
  EXPECT_EQ(kerf::write_symbol_async(Captured, &Value, sizeof Value, 0,
                                     cudaMemcpyHostToDevice, Stream),
            cudaSuccess);
  ASSERT_EQ(cudaStreamEndCapture(Stream, &Graph), cudaSuccess);
  ASSERT_EQ(kerf::write_symbol(Captured, &Value, sizeof Value), cudaSuccess);
  EXPECT_FALSE(kerf::written(Captured, Stream));
  cudaGraphDestroy(Graph);
  cudaStreamDestroy(Stream);
}

TEST(GpuSymbolDeathTest, RefusesOtherValuesForAHardCodedTable) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const double Same[] = {0.5, 2}, Other = 3;
  EXPECT_EQ(kerf::set_symbol(Weights, Same, sizeof Same), cudaSuccess);
  EXPECT_DEATH(kerf::set_symbol(Weights, &Other, sizeof Other, sizeof Other),
               "hard-codes 2, which cannot be set to 3");
}

template <class T>
__global__ void countWrong(kerf::divisor<T> Quick, unsigned *Wrong) {
  const auto X = static_cast<T>((blockIdx.x * blockDim.x + threadIdx.x + 1) *
                                0x9e3779b97f4a7c15ULL);
  if (X / Quick != X / Quick.value() || X % Quick != X % Quick.value())
    atomicAdd(Wrong, 1);
}

TEST(GpuDivisor, AgreesWithTheDevicesDivision) {
  unsigned *Wrong = nullptr;
  ASSERT_EQ(cudaMallocManaged(&Wrong, sizeof *Wrong), cudaSuccess);
  *Wrong = 0;
  for (const long D : {1L, -1L, 7L, -641L, 1L << 30, (1L << 40) + 3}) {
    countWrong<int><<<256, 256>>>(static_cast<int>(D), Wrong);
    countWrong<unsigned><<<256, 256>>>(static_cast<unsigned>(D), Wrong);
    countWrong<long><<<256, 256>>>(D, Wrong);
    countWrong<unsigned long><<<256, 256>>>(D, Wrong);
  }
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*Wrong, 0U);
  cudaFree(Wrong);
}

} // namespace
