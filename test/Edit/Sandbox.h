// A temporary project for unit tests, with shorthands for files and edits.

#ifndef KERF_TEST_EDIT_SANDBOX_H
#define KERF_TEST_EDIT_SANDBOX_H

#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include <string>

namespace kerf {

class Sandbox : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    llvm::SmallString<128> Real;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("kerf-test", Made));
    ASSERT_FALSE(llvm::sys::fs::real_path(Made, Real));
    Tree = {std::string(Real), std::string(Real)};
    // Whatever style lies above the temporary folder must not count.
    write(".clang-format", "DisableFormat: true\n");
  }

  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Tree.Root));
  }

  std::string path(llvm::StringRef Name) const {
    return (Tree.Root + "/" + Name).str();
  }

  void write(llvm::StringRef Name, llvm::StringRef Text) const {
    std::error_code Code;
    llvm::raw_fd_ostream(path(Name), Code) << Text;
    ASSERT_FALSE(Code);
  }

  std::string read(llvm::StringRef Name) const {
    const auto Buffer = snapshot(path(Name));
    return Buffer ? Buffer->getBuffer().str() : "<missing>";
  }

  /// The first \p Text in the file, as \p Files has it.
  FileRange find(llvm::StringRef Name, llvm::StringRef Text,
                 const Draft &Files = {}) const {
    const size_t Begin = Files.textOf(path(Name)).find(Text);
    EXPECT_NE(Begin, llvm::StringRef::npos) << Text.str();
    return {path(Name), unsigned(Begin), unsigned(Begin + Text.size())};
  }

  Edit replace(llvm::StringRef Name, llvm::StringRef Old, std::string New,
               const Draft &Files = {}) const {
    return {find(Name, Old, Files), std::move(New)};
  }

  Edit insert(llvm::StringRef Name, unsigned Offset, std::string New) const {
    return {{path(Name), Offset, Offset}, std::move(New)};
  }

  static Draft draft(llvm::ArrayRef<Edit> Edits, const Draft &From = {}) {
    llvm::Expected<Draft> Result = From.with(Edits);
    if (Result)
      return *Result;
    ADD_FAILURE() << toString(Result.takeError());
    return From;
  }

  Project Tree;
};

} // namespace kerf

#endif // KERF_TEST_EDIT_SANDBOX_H
