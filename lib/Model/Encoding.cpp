#include "lib/Model/Encoding.h"
#include "lib/Model/Bytes.h"
#include "lib/Model/Hash.h"
#include "llvm/Support/Compression.h"

namespace zstd = llvm::compression::zstd;

namespace kerf {

/// LLVM may be built without zstd.
static std::string compressed(std::string Bytes) {
  if (!zstd::isAvailable())
    return Bytes;
  SmallVector<uint8_t, 0> Small;
  zstd::compress(llvm::arrayRefFromStringRef(Bytes), Small,
                 zstd::BestSpeedCompression);
  ByteWriter Out;
  Out(uint64_t(Bytes.size()));
  return Out.Bytes.append(llvm::toStringRef(Small));
}

std::string encode(const Summary &S, StringRef Root) {
  ByteWriter Out(Root);
  Out(S);
  return compressed(std::move(Out.Bytes));
}

Expected<Summary> decode(StringRef Bytes, StringRef Root,
                         function_ref<FileId(const FileSummary &)> NumberOf) {
  SmallVector<uint8_t, 0> Plain;
  if (zstd::isAvailable()) {
    ByteReader Packed(Bytes);
    uint64_t Size = 0;
    Packed(Size);
    if (Error Failure = zstd::decompress(
            llvm::arrayRefFromStringRef(Packed.Rest), Plain, Size))
      return Failure;
    Bytes = llvm::toStringRef(Plain);
  }
  // The table of files comes first, and is needed to read even itself.
  std::vector<FileSummary> Files;
  ByteReader{Bytes, Root}(Files);
  ByteReader In(Bytes, Root);
  for (const FileSummary &File : Files)
    In.Numbers.push_back(NumberOf(File));
  Summary Result;
  In(Result);
  if (In.Failed || !In.Rest.empty())
    return createStringError("its summary was cut short");
  return Result;
}

uint64_t hashOfContent(const Function &F) {
  ByteWriter Out;
  Out(F.Symbol, F.Flags, F.Label, F.Variables, F.Nodes);
  return hashOf(Out.Bytes);
}

} // namespace kerf
