// A project in a temporary folder, for tests that read a build.

#ifndef KERF_TEST_BUILD_PROJECT_H
#define KERF_TEST_BUILD_PROJECT_H

#include "lib/Build/Files.h"
#include "lib/Build/LoadBuild.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>

namespace kerf {

/// Each test runs in an empty folder of its own, which has a space and an
/// accent in its name.
class Project : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("kerf é", Folder));
    Options.Root = realPath(Folder);
    std::filesystem::current_path(Options.Root);
  }

  void TearDown() override {
    std::filesystem::current_path(Started);
    std::filesystem::remove_all(Options.Root);
  }

  static std::string path(llvm::StringRef Name) { return absolutePath(Name); }

  static void write(llvm::StringRef Name, llvm::StringRef Text = "") {
    std::filesystem::create_directories(
        llvm::sys::path::parent_path(path(Name)).str());
    std::ofstream(path(Name), std::ios::binary) << Text.str();
  }

  Build load() {
    llvm::raw_string_ostream Stream(Notes);
    llvm::Expected<Build> Loaded = loadBuild(Options, Stream);
    if (Loaded)
      return std::move(*Loaded);
    ADD_FAILURE() << llvm::toString(Loaded.takeError());
    return {};
  }

  std::string loadError() {
    return llvm::toString(loadBuild(Options, llvm::nulls()).takeError());
  }

  BuildOptions Options;
  std::string Notes;

private:
  std::filesystem::path Started = std::filesystem::current_path();
};

} // namespace kerf

#endif // KERF_TEST_BUILD_PROJECT_H
