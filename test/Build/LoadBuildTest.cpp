#include "test/Build/Project.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace kerf;
using namespace testing;

namespace {

class LoadBuild : public Project {
protected:
  /// Each command runs in build/, and ends in its source.
  void database(llvm::ArrayRef<llvm::StringRef> Commands) {
    llvm::json::Array Entries;
    for (llvm::StringRef Line : Commands) {
      write("build/" + Line.rsplit(' ').second.str());
      Entries.push_back(llvm::json::Object{{"directory", path("build")},
                                           {"command", Line},
                                           {"file", Line.rsplit(' ').second}});
    }
    write("build/compile_commands.json",
          llvm::formatv("\xEF\xBB\xBF{0}\r\n",
                        llvm::json::Value(std::move(Entries)))
              .str());
    Options.BuildDirectory = "build";
  }

  std::vector<std::string> files() {
    std::vector<std::string> Names;
    for (const CompileJob &Job : load().Jobs)
      Names.push_back(Job.File.substr(Options.Root.size() + 1));
    return Names;
  }
};

} // namespace

TEST_F(LoadBuild, ReadsOptionsFilesFromTheEntrysFolder) {
  write("inc/a.h");
  write("build/a.rsp", "-I../inc @b.rsp");
  write("build/b.rsp", "-DB");
  database({"nvcc --options-file a.rsp -x cu -c ../a.cc"});
  CompileJob Job = load().Jobs.at(0);
  EXPECT_TRUE(Job.hasTwoSides());
  EXPECT_THAT(Job.ClangArguments,
              AllOf(Contains("-I" + path("inc")), Contains("-DB")));
}

TEST_F(LoadBuild, SaysEachThingOnce) {
  database({"nvcc --wibble -arch=sm_20 -c ../a.cu",
            "nvcc --wibble=2 -arch=sm_20 -c ../b.cu"});
  load();
  EXPECT_EQ(llvm::StringRef(Notes).count("'--wibble'"), 1U);
  EXPECT_EQ(llvm::StringRef(Notes).count("sm_20"), 1U);
}

TEST_F(LoadBuild, MergesEntriesThatParseAlike) {
  database({"g++ -o 1.o -c ../a.cc", "g++ -Wall -o 2.o -c ../a.cc",
            "g++ -DA -c ../a.cc", "gfortran -c ../f.f90"});
  EXPECT_THAT(files(), ElementsAre("a.cc", "a.cc"));
  EXPECT_THAT(load().LeftOut, SizeIs(1));
}

TEST_F(LoadBuild, KeepsEntriesForOtherArchitecturesApart) {
  database({"nvcc -arch=sm_80 -c ../a.cu", "nvcc -arch=sm_90 -c ../a.cu"});
  EXPECT_THAT(files(), ElementsAre("a.cu", "a.cu"));
}

TEST_F(LoadBuild, ReadsTheHeadersBehindCMakesPrecompiledOne) {
  write("build/cmake_pch.hxx",
        "#pragma clang system_header\n#include \"/own.h\"\n#include <map>\n");
  database({"clang++ -Xclang -include-pch -Xclang cmake_pch.hxx.pch -Xclang "
            "-include -Xclang cmake_pch.hxx -c ../a.cc",
            "clang++ -include-pch gone.pch -c ../b.cc"});
  const Build Loaded = load();
  EXPECT_THAT(Loaded.Jobs.at(0).ClangArguments,
              AllOf(Contains("-include/own.h").Times(1),
                    Contains("-includemap"),
                    Each(Not(HasSubstr("cmake_pch")))));
  EXPECT_THAT(Loaded.Jobs.at(1).Obstacle,
              HasSubstr("source of the precompiled header"));
}

TEST_F(LoadBuild, LosesNoCompileLineOfALog) {
  for (const char *Name : {"a.cu", "b.cu", "c.cu"})
    write(Name);
  write("make.log", "ourcc -O2 a.cu -o a\nfor f in b.cu; do nvcc -c $f; done\n"
                    "nvcc `pkg-config --cflags x` -c c.cu\n");
  Options.BuildLog = "make.log";
  EXPECT_THAT(load().Jobs,
              ElementsAre(Field(&CompileJob::File, path("a.cu")),
                          Field(&CompileJob::Obstacle, HasSubstr("$f")),
                          Field(&CompileJob::Assumptions,
                                ElementsAre(HasSubstr("pkg-config")))));
}

TEST_F(LoadBuild, ReplacesArguments) {
  database({"nvcc -DOLD=1 -include gone.h -Xcompiler -DHID -c ../a.cu"});
  Options.RemovedArguments = {"-DOLD*", "-include", "-DHID"};
  Options.ExtraArguments = {"-DOLD=2"};
  EXPECT_THAT(load().Jobs.at(0).ClangArguments,
              AllOf(Contains("-DOLD=2"),
                    Each(Not(AnyOf("-DOLD=1", "-DHID", HasSubstr("gone"))))));
}

TEST_F(LoadBuild, PathPicksFilesFoldersLinksAndIncluders) {
  database({"g++ -I../inc -c ../src/a.cc", "g++ -c ../src2/b.cc"});
  write("src/a.cc", "#include <outer.h>\n");
  write("inc/outer.h", " # include \"inner.h\"\n");
  write("inc/inner.h");
  std::filesystem::create_symlink("src", "link");
  for (const char *Path : {"src", "src/a.cc", "link", "inc/inner.h", "inc"}) {
    Options.Paths = {Path};
    EXPECT_THAT(files(), ElementsAre("src/a.cc")) << Path;
  }
}

TEST_F(LoadBuild, ExcludesByPathFolderOrName) {
  database({"g++ -c ../a.cc", "g++ -c ../ext/deep/b.cc"});
  for (const char *Glob : {"ext", "ext/*", "*/deep/*", "b.cc", "./ext/"}) {
    Options.Excludes = {Glob};
    EXPECT_THAT(files(), ElementsAre("a.cc")) << Glob;
  }
  Options.Excludes = {"*.cc"};
  EXPECT_THAT(loadError(), HasSubstr("--exclude matches every file"));
}

TEST_F(LoadBuild, FollowsObjectsThroughArchivesInALog) {
  for (const char *Name : {"lib/a.cu", "m.cu", "n.cu"})
    write(Name);
  write("make.log", "cd lib && nvcc -dc a.cu && ar rcs liba.a a.o\n"
                    "echo nvcc -c m.cu -o m.o\nnvcc -M m.cu\n"
                    "nvcc m.cu n.cu -Llib -la -o app\n");
  Options.BuildLog = "make.log";
  EXPECT_THAT(load().Jobs,
              AllOf(SizeIs(3), Each(Field(&CompileJob::LinkTargets,
                                          ElementsAre(path("app"))))));
}

TEST_F(LoadBuild, ReadsCMakesLinkCommands) {
  database({"g++ -o 'x y.o' -c ../a.cc"});
  write("build/CMakeFiles/TargetDirectories.txt",
        path("build/CMakeFiles/m.dir"));
  write("build/CMakeFiles/m.dir/link.txt", "c++ 'x y.o' -o made\n");
  EXPECT_THAT(load().Jobs.at(0).LinkTargets, ElementsAre(path("build/made")));
  write("build/build.ninja", "build l.a: CXX_STATIC_LIBRARY_LINKER__l x$ y.o\n"
                             "build app: CXX_EXECUTABLE_LINKER__app m.o | l.a\n"
                             "  LINK_LIBRARIES = l.a -lm\n");
  EXPECT_THAT(load().Jobs.at(0).LinkTargets, ElementsAre(path("build/app")));
}

TEST_F(LoadBuild, TakesACommandWithOrWithoutItsCompiler) {
  write("a.cu");
  Options.Paths = {"a.cu"};
  for (const char *Line : {"-DA -arch sm_80", "nvcc -DA -c a.cu", "g++ -DA"}) {
    Options.Command = splitArguments(Line);
    EXPECT_THAT(
        load().Jobs,
        ElementsAre(AllOf(Field(&CompileJob::Lang, Language::Cuda),
                          Field(&CompileJob::ClangArguments, Contains("-DA")))))
        << Line;
  }
}

TEST_F(LoadBuild, DiscoversADatabaseOrUsesDefaults) {
  database({"g++ -DKNOWN -c ../src/a.cc"});
  write("lone.cu");
  Options.BuildDirectory.clear();
  Options.Paths = {"src/a.cc"};
  EXPECT_THAT(load().Jobs.at(0).ClangArguments, Contains("-DKNOWN"));
  Options.Paths = {"lone.cu"};
  EXPECT_TRUE(load().Jobs.at(0).hasTwoSides());
  EXPECT_THAT(Notes, HasSubstr("has no command for lone.cu"));
}

TEST_F(LoadBuild, NamesTheCauseOfBadInput) {
  database({"nvcc -c ../a.cu"});
  std::filesystem::remove("a.cu");
  EXPECT_THAT(load().Jobs.at(0).Obstacle, HasSubstr("stale entry"));
  Options.CudaPath = "build";
  EXPECT_THAT(loadError(), HasSubstr("is not a CUDA toolkit"));
  Options.Paths = {"nowhere"};
  EXPECT_THAT(loadError(), HasSubstr("nowhere matches nothing"));
  for (auto [Text, Cause] : {std::pair{"", "is empty"},
                             {"[]", "is empty"},
                             {R"([{"file": "a.cu")", "is cut short"},
                             {"{}", "is not a compilation database"}}) {
    write("build/compile_commands.json", Text);
    EXPECT_THAT(loadError(), HasSubstr(Cause));
  }
  Options.Architecture = "ampere";
  EXPECT_THAT(loadError(), HasSubstr("--arch"));
}
