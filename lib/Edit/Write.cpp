#include "lib/Edit/Write.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <vector>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

/// A file's new text, complete on disk beside it. Whatever can run out (space,
/// rights) has done so by the time that every file is staged.
struct StagedFile {
  StringRef Path;
  const ChangedFile &File;
  fs::TempFile Copy;
  /// A rename would part the file from its other names.
  bool HasHardLinks = false;
};

} // namespace

Error changedMeanwhile(StringRef Path) {
  return createStringError(Path + " changed while kerf was at work; run it "
                                  "again");
}

static Error cannotWrite(StringRef Path, Error Cause) {
  return createStringError("cannot write " + Path + ": " +
                           toString(std::move(Cause)) +
                           "; --diff prints the change as a patch instead");
}

static Error checkReplaceable(StringRef Path, const ChangedFile &File) {
  if (!File.Before)
    return fs::exists(Path) ? changedMeanwhile(Path) : Error::success();
  std::unique_ptr<MemoryBuffer> Now = snapshot(Path);
  if (!Now || Now->getBuffer() != *File.Before)
    return changedMeanwhile(Path);
  // The mode is asked as well, since the system lets root write anything.
  ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  if (!Mode || !(*Mode & fs::all_write) || !fs::can_write(Path))
    return createStringError(Path + " is read-only; make it writable, or use "
                                    "--diff to get the change as a patch");
  return Error::success();
}

static Error writeAndFlush(raw_fd_ostream &OS, StringRef Text) {
  OS << Text;
  OS.flush();
  const std::error_code Code = OS.error();
  OS.clear_error();
  return errorCodeToError(Code);
}

static Error overwrite(StringRef Path, StringRef Text) {
  std::error_code Code;
  raw_fd_ostream OS(Path, Code);
  return Code ? errorCodeToError(Code) : writeAndFlush(OS, Text);
}

static Error fill(StagedFile &Staged) {
  raw_fd_ostream OS(Staged.Copy.FD, /*shouldClose=*/false);
  if (Error Failure = writeAndFlush(OS, Staged.File.After))
    return Failure;
  if (!Staged.File.Before)
    return Error::success();

  fs::file_status Status;
  if (std::error_code Code = fs::status(Staged.Path, Status))
    return errorCodeToError(Code);
  Staged.HasHardLinks = Status.getLinkCount() > 1;
  // Only root may give a file away; for anyone else the copy stays their own.
  std::ignore = fs::changeFileOwnership(Staged.Copy.FD, Status.getUser(),
                                        Status.getGroup());
  return errorCodeToError(
      fs::setPermissions(Staged.Copy.FD, Status.permissions()));
}

static Error commit(StagedFile &Staged) {
  if (Staged.HasHardLinks)
    return overwrite(Staged.Path, Staged.File.After);
  return errorCodeToError(fs::rename(Staged.Copy.TmpName, Staged.Path));
}

static Error undo(const StagedFile &Staged) {
  if (Staged.File.Before)
    return overwrite(Staged.Path, *Staged.File.Before);
  return errorCodeToError(fs::remove(Staged.Path));
}

Error writeDraft(const Draft &Files) {
  std::vector<StagedFile> All;
  const scope_exit RemoveCopies([&] {
    for (StagedFile &Staged : All)
      consumeError(Staged.Copy.discard());
  });

  for (const auto &[Path, File] : Files.changedFiles()) {
    if (Error Failure = checkReplaceable(Path, File))
      return Failure;
    Expected<fs::TempFile> Copy = fs::TempFile::create(Path + ".kerf-%%%%%%");
    if (!Copy)
      return cannotWrite(Path, Copy.takeError());
    All.push_back({Path, File, std::move(*Copy)});
    if (Error Failure = fill(All.back()))
      return cannotWrite(Path, std::move(Failure));
  }

  for (auto [Index, Staged] : enumerate(All)) {
    Error Failure = commit(Staged);
    if (!Failure)
      continue;
    // A failed rename changes nothing, but a failed write may have.
    const size_t Touched = Staged.HasHardLinks ? Index + 1 : Index;
    for (const StagedFile &Done : ArrayRef(All).take_front(Touched))
      Failure = joinErrors(std::move(Failure), undo(Done));
    return cannotWrite(Staged.Path, std::move(Failure));
  }
  return Error::success();
}

} // namespace kerf
