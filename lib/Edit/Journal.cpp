#include "lib/Edit/Journal.h"
#include "lib/Build/Files.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

namespace {

constexpr int FormatVersion = 1;

struct Entry {
  std::string Path;
  std::optional<std::string> Before;
  std::string After;
};

} // namespace

Error overwrite(StringRef Path, StringRef Text) {
  int Descriptor = -1;
  if (const std::error_code Code = sys::fs::openFileForWrite(Path, Descriptor))
    return errorCodeToError(Code);
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  OS << Text;
  fsync(Descriptor);
  OS.close();
  const std::error_code Code = OS.error();
  OS.clear_error();
  return errorCodeToError(Code);
}

Journal::Journal(const Project &Tree)
    : Tree(Tree), Path(Tree.Root + "/" + JournalName.str()),
      Lock(open(Tree.Root.c_str(), O_RDONLY | O_CLOEXEC)) {
  // Some network file systems have no locks, which is no reason to refuse.
  sys::RetryAfterSignal(-1, flock, Lock, LOCK_EX);
  sigset_t Held;
  sigemptyset(&Held);
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &OldSignals);
}

Journal::~Journal() {
  close(Lock);
  sigprocmask(SIG_SETMASK, &OldSignals, nullptr);
}

Error Journal::record(const Draft &Files) const {
  // Neither names nor sources need be UTF-8.
  json::Array Entries;
  for (const auto &[Name, File] : Files.changedFiles())
    Entries.push_back(json::Object{
        {"path", encodeBase64(Tree.fromRoot(Name))},
        {"before",
         File.Before ? json::Value(encodeBase64(*File.Before)) : nullptr},
        {"after", encodeBase64(File.After)}});
  const json::Value Record =
      json::Object{{"version", FormatVersion}, {"files", std::move(Entries)}};
  const std::string Staged = Path + StagingSuffix.str();
  if (Error Failure = overwrite(Staged, formatv("{0}\n", Record).str()))
    return Failure;
  if (const std::error_code Code = sys::fs::rename(Staged, Path))
    return errorCodeToError(Code);
  fsync(Lock);
  return Error::success();
}

static std::optional<std::string> bytesAt(const json::Object &Fields,
                                          StringRef Key) {
  const std::optional<StringRef> Text = Fields.getString(Key);
  std::vector<char> Bytes;
  if (!Text || errorToBool(decodeBase64(*Text, Bytes)))
    return std::nullopt;
  return std::string(Bytes.begin(), Bytes.end());
}

static Expected<std::vector<Entry>> readEntries(StringRef Path,
                                                const Project &Tree) {
  Expected<json::Object> Record = readVersioned(Path, FormatVersion);
  if (!Record)
    return Record.takeError();
  const json::Array *Files = Record->getArray("files");
  if (!Files)
    return createStringError(Path + " lists no files");
  std::vector<Entry> Entries;
  for (const json::Value &File : *Files) {
    const json::Object *Fields = File.getAsObject();
    const auto Name = Fields ? bytesAt(*Fields, "path") : std::nullopt;
    const auto After = Fields ? bytesAt(*Fields, "after") : std::nullopt;
    // Not getNull(): GCC and Clang return its optional<nullptr_t> in different
    // ways, and either may have built LLVM.
    const json::Value *Old = Fields ? Fields->get("before") : nullptr;
    if (!Name || !After || !Old ||
        (Old->kind() != json::Value::Null && !bytesAt(*Fields, "before")))
      return createStringError(Path + " is damaged");
    const std::string Real = realPath(absolutePath(*Name, Tree.Root));
    if (!Tree.contains(Real))
      return createStringError(Path + " names a file outside the project");
    Entries.push_back({Real, bytesAt(*Fields, "before"), *After});
  }
  return Entries;
}

static std::optional<std::string> contentsOf(StringRef Path) {
  if (const std::unique_ptr<MemoryBuffer> Now = snapshot(Path))
    return Now->getBuffer().str();
  return std::nullopt;
}

/// A write in place, or its undoing, may have stopped at any byte.
static bool isLeftByKerf(const Entry &File) {
  const std::optional<std::string> Now = contentsOf(File.Path);
  if (!Now)
    return !File.Before;
  return File.After.starts_with(*Now) ||
         (File.Before && File.Before->starts_with(*Now));
}

static Error undo(ArrayRef<Entry> Entries) {
  for (const Entry &File : Entries)
    if (!isLeftByKerf(File))
      return createStringError(File.Path + " has been edited since");
  for (const Entry &File : Entries)
    if (contentsOf(File.Path) != File.Before)
      if (Error Failure = File.Before
                              ? overwrite(File.Path, *File.Before)
                              : errorCodeToError(sys::fs::remove(File.Path)))
        return createFileError(File.Path, std::move(Failure));
  return Error::success();
}

Expected<bool> Journal::settle() const {
  std::ignore = sys::fs::remove(Path + StagingSuffix);
  if (!sys::fs::exists(Path))
    return false;
  auto Stuck = [&](Error Cause) {
    return createStringError(
        "a change was cut short, and kerf cannot undo it: " +
        toString(std::move(Cause)) +
        "; look over the project's changes, then delete " + Path);
  };
  Expected<std::vector<Entry>> Entries = readEntries(Path, Tree);
  if (!Entries)
    return Stuck(Entries.takeError());
  for (const Entry &File : *Entries)
    std::ignore = sys::fs::remove(File.Path + StagingSuffix);
  const bool IsComplete = all_of(*Entries, [](const Entry &File) {
    return contentsOf(File.Path) == File.After;
  });
  if (!IsComplete)
    if (Error Failure = undo(*Entries))
      return Stuck(std::move(Failure));
  if (const std::error_code Code = sys::fs::remove(Path))
    return createFileError(Path, Code);
  return !IsComplete;
}

} // namespace kerf
