#include "lib/Driver/Spill.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {

static Error spillError(std::error_code Code) {
  return createStringError("cannot use a temporary file: " + Code.message() +
                           "; set TMPDIR to a folder with room");
}

Spill::Spill(int Descriptor)
    : Descriptor(Descriptor),
      Writer(std::make_unique<raw_fd_ostream>(Descriptor, /*shouldClose=*/true,
                                              /*unbuffered=*/true)) {}

Expected<Spill> Spill::create() {
  int Descriptor = -1;
  SmallString<128> Path;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("kerf", "", Descriptor, Path))
    return spillError(Code);
  Spill Result(Descriptor);
  if (std::error_code Code = sys::fs::remove(Path))
    return spillError(Code);
  return Result;
}

Expected<Spill::Slice> Spill::store(StringRef Bytes) {
  const Slice Stored{Writer->tell(), Bytes.size()};
  *Writer << Bytes;
  if (const std::error_code Code = Writer->error()) {
    Writer->clear_error();
    return spillError(Code);
  }
  return Stored;
}

Expected<std::unique_ptr<MemoryBuffer>> Spill::load(Slice Stored) const {
  auto Buffer = MemoryBuffer::getOpenFileSlice(Descriptor, "summary",
                                               Stored.Size, Stored.Offset);
  if (!Buffer)
    return spillError(Buffer.getError());
  return std::move(*Buffer);
}

} // namespace kerf
