#include "lib/Measure/Profile/KernelNames.h"
#include "lib/Measure/Profile/Nsight.h"
#include "lib/Measure/Profile/Protocol.h"
#include "tools/profiler/ShapeTable.h"
#include <gmock/gmock.h>

using namespace kerf;
using testing::ElementsAre;
using Form = KernelName::Form;

namespace {

TEST(KernelNames, KnowsAKernelThroughItsSignature) {
  const KernelName Known[] = {{Form::Function, "sim::smooth"},
                              {Form::Functor, "Push"},
                              {Form::Lambda, "advance", {"drift (x)"}}};
  const auto Family = [&](StringRef Recorded) {
    return familyOf(readableName(Recorded), Known);
  };
  EXPECT_EQ(Family("_ZN3sim6smoothIfLi7EEEvPKT_i"), "sim::smooth");
  EXPECT_EQ(Family("sim::(anonymous namespace)::smooth(int)"), "sim::smooth");
  EXPECT_EQ(Family("smooth"), "sim::smooth");
  EXPECT_EQ(Family("other::smooth(int)"), "other::smooth");
  EXPECT_EQ(Family("drift (x)"), "drift (x)");
  EXPECT_EQ(Family("4Push/3Tag"), "Push");
  EXPECT_EQ(Family("Z7advancevEUliE_"), "advance");
  EXPECT_EQ(Family("void alpaka::gpuKernel<Push, float>(Push, float)"), "Push");
  EXPECT_EQ(Family("void cub::scan<Pusher>(int)"), "cub::scan");
  EXPECT_EQ(Family("Kokkos::View::initialization [Push]"),
            "Kokkos::View::initialization [Push]");
  EXPECT_EQ(Family("f"), "f");
}

TEST(Nsight, ReadsEachFormOfTheSummary) {
  for (
      const char *Text :
      {"Processing [r.sqlite]...\n"
       "Time (%),Total Time (ns),Instances,Avg (ns),Name\r\n"
       "90.0,1500000,1200,1250.0,\"void k<1, 2>(int, float)\"\r\n",
       "Time(%),Total Time (ns),Instances,Average,Name\n"
       "90.0,1500000,1200,1250.0,\"void k<1, 2>(int, float)\"\n\nother,table\n",
       "Time (%);Total Time (ns);Instances;Name\n90,0;1.500.000;1.200;void "
       "k<1, 2>(int, float)\n;;;\n",
       "Time (%)\tTotal Time (ms)\tInstances\tName\n90,0\t1,500\t1200\tvoid "
       "k<1, 2>(int, float)",
       "Time (%),Total Time (ns),Instances,Name\n90,1.5E+06,1200,\"void k<1, "
       "2>(int, float)\"",
       " ** CUDA GPU Kernel Summary (cuda_gpu_kern_sum):\n\n"
       " Time (%)  Total Time (ns)  Instances  Avg (ns)     Name\n"
       " --------  ---------------  ---------  --------  -----------\n"
       "     90.0        1,500,000      1,200   1,250.0  void k<1, 2>(int, "
       "float)\n",
       "TOTAL TIME (MS);INSTANCES;NAME\r1,5;1\u00a0200;void k<1, 2>(int, "
       "float)\r",
       "+----+\n| Total Time (us) | Instances | Name |\n+----+\n| 1500.0 | "
       "1200 | void k<1, 2>(int, float) |\n+----+",
       R"json([{"Total Time (ns)":1500000,"Instances":1200,"Name":"void k<1, 2>(int, float)"}])json"}) {
    Expected<Profile> Read = parseNsightSummary(Text);
    ASSERT_TRUE(!!Read) << Text << toString(Read.takeError());
    ASSERT_EQ(Read->Kernels.size(), 1U) << Text;
    EXPECT_EQ(Read->Kernels[0].Name, "void k<1, 2>(int, float)") << Text;
    EXPECT_EQ(Read->Kernels[0].Launches.Count, 1200U) << Text;
    EXPECT_DOUBLE_EQ(Read->Kernels[0].Launches.Seconds, 1.5e-3) << Text;
  }
  for (const char *Bad :
       {"", "Time (%),Total Time (ns),Num Calls,Name\n1,2,3,cudaMalloc",
        "Total Time (ns),Instances,Name\nlong,1,k",
        "Total Time (ns),Instances,Name\n5", "[{"})
    EXPECT_TRUE(errorToBool(parseNsightSummary(Bad).takeError())) << Bad;
}

TEST(Nsight, ReadsPastAnEmptyRow) {
  Expected<Profile> Read = parseNsightSummary(
      "Total Time (ns),Instances,Name\n5,1,a\n,,\n  \n7,1,b\n\n"
      "Total Time (ns),Count,Operation\n9,1,[CUDA memset]\n");
  ASSERT_TRUE(!!Read) << toString(Read.takeError());
  ASSERT_EQ(Read->Kernels.size(), 2U);
  EXPECT_EQ(Read->Kernels[1].Name, "b");
}

TEST(ShapeTable, GivesUpOnlyTheBytesThatVary) {
  profiler::ShapeTable Table;
  for (unsigned Step = 0; Step < 100'000; ++Step) {
    const unsigned Words[] = {4, 1, 1, 256, 1, 1, Step, Step % 2 ? 3U : 7U};
    Table.add({reinterpret_cast<const char *>(Words), sizeof Words}, {1, 1});
  }
  uint64_t Launches = 0;
  const std::vector<LaunchShape> Shapes = Table.shapes({4, 4});
  EXPECT_LE(Shapes.size(), 32U);
  for (const LaunchShape &Shape : Shapes) {
    EXPECT_THAT(Shape.Block, ElementsAre(256, 1, 1));
    EXPECT_THAT(Shape.Arguments,
                ElementsAre(testing::StartsWith("????"),
                            testing::AnyOf("03000000", "07000000")));
    Launches += Shape.Launches;
  }
  EXPECT_EQ(Launches, 100'000U);
}

TEST(Digest, SumsIgnoreOrderPaddingAndPieces) {
  EXPECT_EQ(digestOf("abcd").Sums,
            digestOf(StringRef("d\0\0ca", 5)).Sums + digestOf("b").Sums);
  EXPECT_NE(digestOf("abcd").Sums, digestOf("abce").Sums);
  EXPECT_NE(digestOf("ad").Sums, digestOf("bc").Sums);
  EXPECT_NE(digestOf("abcd").Hash, digestOf("abdc").Hash);
}

} // namespace
