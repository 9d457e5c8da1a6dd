#include "lib/Measure/Inputs.h"
#include "lib/Build/FileKinds.h"
#include "lib/Build/Files.h"
#include <filesystem>

using namespace llvm;

namespace kerf {

bool isBuildInput(StringRef Path) {
  return isCode(Path) || describesBuild(Path);
}

std::string hashOfText(StringRef Text) {
  return utohexstr(xxh3_64bits(Text), true, 16);
}

std::string hashOfFile(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return File ? hashOfText((*File)->getBuffer()) : "";
}

std::vector<std::string> pathsNamedIn(StringRef Command, StringRef Folder) {
  SmallVector<StringRef> Words;
  SplitString(Command, Words, " \t\n;|&<>()'\"=,");
  std::vector<std::string> Paths;
  for (StringRef Word : Words) {
    std::ignore = Word.consume_front("-I") || Word.consume_front("-C") ||
                  Word.consume_front("-S");
    std::ignore = Word.consume_front("$PWD/") || Word.consume_front("${PWD}/");
    if (std::string Path = absolutePath(Word, Folder);
        !Word.empty() && sys::fs::exists(Path))
      Paths.push_back(std::move(Path));
  }
  return Paths;
}

InputHashes hashInputs(StringRef Build, StringRef Run,
                       ArrayRef<std::string> WorkTree, StringRef Builds) {
  const std::string Here = absolutePath(".");
  const std::string Own = absolutePath(Builds);
  InputHashes Inputs;
  const auto Add = [&](const std::string &Path) {
    if (isWithin(Path, Own) || !sys::fs::is_regular_file(Path) ||
        !json::isUTF8(Path))
      return;
    const auto [Entry, IsNew] = Inputs.try_emplace(
        std::filesystem::path(Path).lexically_proximate(Here).string());
    if (IsNew)
      Entry->second = hashOfFile(Entry->first);
  };
  const auto AddSources = [&](ArrayRef<std::string> Paths) {
    for_each(make_filter_range(Paths, isBuildInput), Add);
  };
  AddSources(filesBelow(Here));
  AddSources(WorkTree);
  for (const std::string &Path : pathsNamedIn(Build)) {
    Add(Path);
    if (Path != "/" && !isWithin(Path, Here))
      AddSources(filesBelow(Path));
  }
  for_each(pathsNamedIn(Run), Add);
  return Inputs;
}

std::string findChangedInput(const InputHashes &Inputs, StringRef Folder) {
  for (const auto &[Path, Hash] : Inputs)
    if (hashOfFile(absolutePath(Path, Folder)) != Hash)
      return Path;
  return "";
}

void dropOutputs(InputHashes &Inputs) {
  std::erase_if(Inputs, [](const auto &Entry) {
    return !isBuildInput(Entry.first) &&
           hashOfFile(Entry.first) != Entry.second;
  });
}

} // namespace kerf
