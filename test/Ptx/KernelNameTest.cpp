#include "lib/Ptx/KernelName.h"
#include "gtest/gtest.h"

using namespace kerf::ptx;

TEST(KernelName, DropsTheSignature) {
  EXPECT_EQ(readableName("plain"), "plain");
  EXPECT_EQ(readableName("_ZN3sim6smoothIfLi7EEEvPT_"),
            "sim::smooth<float, 7>");
  EXPECT_EQ(KernelName("_Z4walkPdi").Parameters, "(double*, int)");
  EXPECT_EQ(readableName("_Zbroken"), "_Zbroken");
}

TEST(KernelName, DropsHashes) {
  EXPECT_EQ(
      KernelName("_ZN36_GLOBAL__N__c2de202b_4_a_cu_376e9d384fillEPi").Full,
      "fill(int*)");
  EXPECT_EQ(
      KernelName("__nv_static_25__c2de202b_4_a_cu_376e9d38__Z4fillPi").Full,
      "fill(int*)");
  EXPECT_EQ(KernelName("_ZN34_INTERNAL_c2de202b_4_a_cu_376e9d384fillEPi").Full,
            "fill(int*)");
}

TEST(KernelName, NumbersLambdasFromOne) {
  EXPECT_EQ(readableName("_Z3runIZ4mainEUliE_EvT_"), "run<main::lambda#1>");
  EXPECT_EQ(readableName("_Z3runIZ4stepIfEviEUliE0_EvT_"),
            "run<step<float>::lambda#2>");
  EXPECT_EQ(readableName("_Z3runIZNK4GridclEiEUliE_EvT_"),
            "run<Grid::operator()::lambda#1>");
  EXPECT_EQ(withoutLambdaNumbers("run<main::lambda#12>"), "run<main::lambda>");
}

TEST(KernelName, FindsTheUsersFunctor) {
  const std::string Launch =
      "_ZN6Kokkos4Impl33cuda_parallel_launch_local_memoryINS0_";
  EXPECT_EQ(readableName(Launch + "11ParallelForIZ4mainEUliE0_NS_"
                                  "11RangePolicyIJNS_4CudaEEEES5_EEEEvT_"),
            "main::lambda#2");
  EXPECT_EQ(
      readableName(Launch +
                   "14ParallelReduceINS0_22CombinedFunctorReducerI5ForcedEENS_"
                   "11RangePolicyIJ4HalfEEEEEEEvT_"),
      "Force [Half]");
  EXPECT_EQ(readableName(
                "_ZN6alpaka6detail9gpuKernelI5BlurXNS_9ApiCudaRtEjJPfEEEvT_"),
            "BlurX");
  EXPECT_EQ(readableName("_ZN6alpaka6kernelINS_3AccEj5BlurXEEvT1_"), "BlurX");
}

TEST(KernelName, ShortensALibrarysOwn) {
  EXPECT_EQ(readableName("_ZN6Kokkos4Impl6launchINS0_11ParallelForINS0_"
                         "8ViewFillINS_4ViewIP4CellEEEEEEEEvT_"),
            "Kokkos::Impl::ViewFill<...>");
}

TEST(KernelName, LosesItsDeepestArgumentsFirst) {
  const char *Name =
      "List<Space<Cuda, Memory>, 3>::build<Slice<double>>::lambda#2";
  EXPECT_EQ(abridged(Name, 80), Name);
  EXPECT_EQ(abridged(Name, 50),
            "List<Space<...>, 3>::build<Slice<...>>::lambda#2");
  EXPECT_EQ(abridged(Name, 40), "List<...>::build<...>::lambda#2");
}
