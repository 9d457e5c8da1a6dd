#include "lib/Build/Invocation.h"
#include "lib/Build/Architecture.h"
#include "lib/Build/Files.h"
#include <gmock/gmock.h>

using namespace kerf;
using testing::ElementsAre;
using testing::IsEmpty;

static Invocation parse(llvm::StringRef Line) {
  return parseInvocation(
      {.Directory = "/top", .Arguments = splitArguments(Line)});
}

static Language languageIn(llvm::StringRef Line) {
  return parse(Line).Sources.at(0).Lang;
}

TEST(Invocation, ValuesAreNotTakenForFiles) {
  Invocation Call =
      parse("nvcc -Xcudafe --diag_suppress=1 --threads 4 -MT x.cu "
            "-Xptxas -v --diag-suppress 20 -c a.cu -o out/a.o");
  ASSERT_EQ(Call.Sources.size(), 1U);
  EXPECT_EQ(Call.Sources[0].Path, "/top/a.cu");
  EXPECT_EQ(Call.Output, "/top/out/a.o");
  EXPECT_THAT(Call.Objects, IsEmpty());
  EXPECT_THAT(Call.UnknownOptions, IsEmpty());
}

TEST(Invocation, FindsOptionsWithinOptions) {
  EXPECT_THAT(parse(R"(nvcc -Xcompiler=-DA,-O2,-Werror --compiler-options
                       '-DB -fPIC' -Xcompiler ,\"-DC\" -Xcompiler -include
                       -Xcompiler x.h -isystem=inc -DD,E=1 -Wp,-UF a.cu)")
                  .Flags,
              ElementsAre("-DA", "-O2", "-DB", "-DC", "-includex.h",
                          "-isysteminc", "-DD", "-DE=1", "-UF"));
}

TEST(Invocation, OrdersFlagsAsThePreprocessorGetsThem) {
  EXPECT_THAT(
      parse("nvcc -DA=1 -Iown -O1 -Xcompiler -DA=2,-Ihost,-O3 -std=c++17 a.cu")
          .Flags,
      ElementsAre("-std=c++17", "-DA=2", "-Ihost", "-O3", "-DA=1", "-Iown",
                  "-O1"));
  EXPECT_THAT(parse("clang++ -Wp,-DA=1 -Xclang -DB=1,2 -DA=2 a.cc").Flags,
              ElementsAre("-DA=2", "-DA=1", "-DB=1,2"));
}

TEST(Invocation, ReadsTheCompilersVariables) {
  const Invocation Call =
      parse(R"(NVCC_PREPEND_FLAGS='-DA -arch=sm_80' env NVCC_CCBIN=g++-9
      NVCC_APPEND_FLAGS=-UA,B CPATH=inc:/abs nvcc -DB a.cu)");
  EXPECT_THAT(Call.Flags,
              ElementsAre("-DA", "-DB", "-UA", "-UB", "-I/top/inc", "-I/abs"));
  EXPECT_EQ(Call.MainArchitecture, "sm_80");
  EXPECT_EQ(Call.HostCompiler, "g++-9");
  EXPECT_EQ(parse("NVCC_CCBIN=g++-9 nvcc -ccbin g++-8 a.cu").HostCompiler,
            "g++-8");
  EXPECT_THAT(parse("NVCC_APPEND_FLAGS=-DA g++ a.cc").Flags, IsEmpty());
  EXPECT_THAT(
      parse("NVCC_APPEND_FLAGS=-DA env -u NVCC_APPEND_FLAGS nvcc a.cu").Flags,
      IsEmpty());
}

TEST(Invocation, SeesThroughLaunchersOfAnyName) {
  for (const std::string Launcher :
       {"timeout -s KILL 9m", "srun -n 1 --exclusive", "taskset -c 0,1",
        "python3 log.py --", "/usr/bin/time -f %e sccache",
        "flock x.lock env -i", "cmake -E env A=1 distcc"})
    EXPECT_THAT(parse(Launcher + " nvcc -DA a.cu").Arguments,
                ElementsAre("nvcc", "-DA", "a.cu"))
        << Launcher;
  EXPECT_EQ(parse("cmake -E chdir sub nvcc -c a.cu").Sources.at(0).Path,
            "/top/sub/a.cu");
  for (const char *Line :
       {"echo nvcc -c a.cu", "Compiling with nvcc a.cu", "mycc -x c++ -c a.cc"})
    EXPECT_EQ(parse(Line).Kind, Tool::Unknown) << Line;
}

TEST(Invocation, ReadsNvhpcsOptions) {
  const Invocation Call = parse(
      "nvc++ -cuda -gpu=cc80,fastmath,cc90,nordc -fast --c++20 -Minfo=all "
      "-tp zen3 --diag_suppress 177 -MD -MF a.d -mp=gpu -c a.cc");
  EXPECT_EQ(Call.Sources.at(0).Lang, Language::Cuda);
  EXPECT_THAT(Call.VirtualArchitectures, ElementsAre("sm_80", "sm_90"));
  EXPECT_THAT(Call.Flags, testing::IsSupersetOf({"-O2", "-std=gnu++20"}));
  EXPECT_THAT(Call.Objects, IsEmpty());
  EXPECT_THAT(Call.UnknownOptions, IsEmpty());
  EXPECT_TRUE(Call.Enabled.OpenMP);
  EXPECT_FALSE(Call.RelocatableDeviceCode);
  EXPECT_EQ(languageIn("nvc++ a.cc"), Language::Cxx);
  EXPECT_EQ(languageIn("mpicxx -cuda a.cc"), Language::Cuda);
}

TEST(Invocation, SeesThroughLaunchersAndWrappers) {
  EXPECT_EQ(parse("A=1 env B=2 ccache /x/nvcc a.cu").Kind, Tool::Nvcc);
  EXPECT_EQ(parse("x86_64-linux-gnu-g++-12 a.cc").Kind, Tool::Host);
  EXPECT_EQ(languageIn("nvcc -c a.cc"), Language::Cxx);
  EXPECT_EQ(languageIn("nvcc -c a.cc -x cu"), Language::Cuda);
  EXPECT_EQ(languageIn("nvcc_wrapper -Werror a.cc"), Language::Cuda);
  EXPECT_EQ(languageIn("nvcc_wrapper --host-only a.cc"), Language::Cxx);
  EXPECT_EQ(languageIn("mpicxx -extended-lambda -arch=sm_80 a.cc"),
            Language::Cuda);
  EXPECT_EQ(languageIn("kokkos_launch_compiler nvcc_wrapper g++ g++ "
                       "-DKOKKOS_DEPENDENCE a.cc"),
            Language::Cuda);
  EXPECT_EQ(languageIn("kokkos_launch_compiler nvcc_wrapper g++ g++ a.cc"),
            Language::Cxx);
  EXPECT_EQ(languageIn("clang++ -x cuda a.cc"), Language::Cuda);
  EXPECT_EQ(languageIn("hipcc a.cc"), Language::Hip);
  EXPECT_EQ(languageIn("hipcc a.cu"), Language::Hip);
  EXPECT_EQ(languageIn("hipcc a.c"), Language::C);
  EXPECT_EQ(languageIn("hipcc -x c++ a.cc"), Language::Cxx);
  EXPECT_EQ(languageIn("CC -x hip a.cc"), Language::Hip);
  EXPECT_EQ(languageIn("amdclang++ a.hip"), Language::Hip);
  EXPECT_EQ(languageIn("HIP_PLATFORM=nvidia hipcc a.hip"), Language::Cuda);
}

TEST(Invocation, DropsWhatOnlyGccHasWithoutAWord) {
  Invocation Call = parse("g++ -fipa-pta -fno-gnu-unique -Wlogical-op -DA=1,2 "
                          "--param max-inline-insns=9 --wibble=3 a.cc");
  EXPECT_THAT(Call.Flags, ElementsAre("-DA=1,2"));
  EXPECT_THAT(Call.UnknownOptions, ElementsAre("--wibble"));
}

TEST(Invocation, KnowsSeparateCompilation) {
  EXPECT_TRUE(parse("nvcc -dc a.cu").RelocatableDeviceCode);
  EXPECT_TRUE(parse("nvcc -rdc true a.cu").RelocatableDeviceCode);
  EXPECT_FALSE(parse("nvcc -rdc=true -rdc=false a.cu").RelocatableDeviceCode);
  EXPECT_FALSE(parse("nvcc -dc a.cu").DeviceLinkTimeOptimization);
  for (const char *Lto :
       {"nvcc -dlto", "nvcc -gencode arch=compute_80,code=[lto_80]",
        "nvcc -arch=lto_80"})
    EXPECT_TRUE(parse(Lto).DeviceLinkTimeOptimization) << Lto;
}

TEST(Architecture, IsTheNewestThatIsSupported) {
  auto Chosen = [](llvm::StringRef Line, unsigned Cuda) {
    return nearestSupported(*newestArchitecture(parse(Line).Architectures),
                            Cuda)
        .name();
  };
  EXPECT_EQ(
      Chosen("nvcc -gencode arch=compute_90a,code=sm_90a -arch sm_80", 13),
      "sm_90a");
  EXPECT_EQ(Chosen("nvcc -arch=sm_35", 13), "sm_75");
  EXPECT_EQ(Chosen("nvcc -arch=sm_35", 12), "sm_50");
  EXPECT_EQ(Chosen("nvcc -arch=sm_100f", 13), "sm_100f");
  EXPECT_EQ(Chosen("clang++ --cuda-gpu-arch=sm_86", 13), "sm_86");
}
