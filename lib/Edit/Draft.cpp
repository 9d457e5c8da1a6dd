#include "lib/Edit/Draft.h"
#include "lib/Edit/Format.h"
#include "lib/Edit/Replace.h"

using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace kerf {

std::unique_ptr<MemoryBuffer> snapshot(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
  return Buffer ? std::move(*Buffer) : nullptr;
}

std::optional<StringRef> Draft::onDisk(StringRef Path) const {
  auto [Entry, IsNew] = Disk->try_emplace(Path);
  if (IsNew)
    Entry->second = snapshot(Path);
  if (!Entry->second)
    return std::nullopt;
  return Entry->second->getBuffer();
}

StringRef Draft::textOf(StringRef Path) const {
  if (auto File = Changed.find(Path); File != Changed.end())
    return File->second.After;
  return onDisk(Path).value_or("");
}

bool Draft::exists(StringRef Path) const {
  return Changed.contains(Path) || onDisk(Path);
}

Expected<Draft> Draft::with(ArrayRef<Edit> Edits) const {
  Expected<FileReplacements> Step =
      toReplacements(Edits, [this](StringRef Path) { return textOf(Path); });
  if (!Step)
    return Step.takeError();

  Draft Next = *this;
  for (const auto &[Path, Plain] : *Step) {
    const Replacements Formatted = withFormatting(Path, textOf(Path), Plain);
    ChangedFile &File = Next.Changed[Path];
    File.Before = onDisk(Path);
    File.After = cantFail(applyAllReplacements(textOf(Path), Formatted));
    File.Changes = File.Changes.merge(Formatted);
    if (File.After == File.Before.value_or(""))
      Next.Changed.erase(Path);
  }
  return Next;
}

Error Draft::apply(const std::string &Path, const Replacements &Changes) {
  Expected<std::string> After = applyAllReplacements(textOf(Path), Changes);
  if (!After)
    return After.takeError();
  Changed[Path] = {onDisk(Path), std::move(*After), Changes};
  return Error::success();
}

void Draft::replace(const std::string &Path, std::string Text) {
  const std::optional<StringRef> Before = onDisk(Path);
  const Replacements Whole(
      Replacement(Path, 0, Before.value_or("").size(), Text));
  Changed[Path] = {Before, std::move(Text), Whole};
}

void Draft::supply(StringRef Path, StringRef Text) {
  (*Disk)[Path] = MemoryBuffer::getMemBufferCopy(Text, Path);
}

/// The original bytes that the changed text at \p Offset stands for.
static std::pair<unsigned, unsigned> traceBack(const Replacements &Changes,
                                               unsigned Offset) {
  int64_t Growth = 0;
  for (const Replacement &Change : Changes) {
    const int64_t Begin = Change.getOffset() + Growth;
    const int64_t Size = Change.getReplacementText().size();
    if (Offset < Begin)
      break;
    if (Offset <= Begin + Size)
      return {Change.getOffset(), Change.getOffset() + Change.getLength()};
    Growth += Size - Change.getLength();
  }
  return {Offset - Growth, Offset - Growth};
}

FileRange Draft::originOf(const FileRange &Range) const {
  auto File = Changed.find(Range.File);
  if (File == Changed.end())
    return Range;
  const Replacements &Changes = File->second.Changes;
  return {Range.File, traceBack(Changes, Range.Begin).first,
          traceBack(Changes, Range.End).second};
}

FileRange Draft::placeOf(const FileRange &Origin) const {
  unsigned Offset = Origin.Begin;
  if (auto File = Changed.find(Origin.File); File != Changed.end())
    Offset = File->second.Changes.getShiftedCodePosition(Offset);
  return {Origin.File, Offset, Offset};
}

} // namespace kerf
