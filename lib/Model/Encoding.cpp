#include "lib/Model/Encoding.h"
#include "lib/Model/Bytes.h"
#include "lib/Model/Hash.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

namespace zstd = llvm::compression::zstd;

namespace kerf {

static void fields(auto &Io, Is<Variable> auto &V) {
  Io(V.Symbol, V.LinkName, V.Owner, V.Name, V.Qualifier, V.TypeName, V.Type,
     V.Repr, V.Kind, V.Space, V.Flags, V.Length, V.Bytes, V.Offset, V.NameText,
     V.Text, V.TypeText, V.DeclaratorEnd);
}
static void fields(auto &Io, Is<Function> auto &F) {
  Io(F.Symbol, F.LinkName, F.Closure, F.Name, F.Qualifier, F.Flags, F.Targets,
     F.NameText, F.Parameters, F.Overrides, F.Variables, F.Nodes,
     F.MacroSpellings);
}
static void fields(auto &Io, Is<Removal> auto &R) { Io(R.Text, R.Remainder); }
static void fields(auto &Io, Is<AttributeText> auto &A) {
  Io(A.Use, A.AtUse, A.InMacro);
}
static void fields(auto &Io, Is<Declaration> auto &D) {
  Io(D.Declares, D.Name, D.Flags, D.NameText, D.Head, D.FirstTemplateParameter,
     D.Parameters, D.NoInline);
}
static void fields(auto &Io, Is<Record> auto &R) {
  Io(R.Type, R.Bytes, R.Alignment, R.Name, R.NameText, R.IsPlain, R.Fields);
}
static void fields(auto &Io, Is<Callback> auto &C) {
  Io(C.LinkName, C.AsKernel);
}
static void fields(auto &Io, Is<MacroUse> auto &U) {
  Io(U.Use, U.Definition, U.IsWritten);
}
static void fields(auto &Io, Is<FileSummary> auto &F) {
  Io(F.Path, F.Hash, F.IncludedAt, F.Unseen);
}
static void fields(auto &Io, Is<Summary> auto &S) {
  Io(S.Files, S.Functions, S.Statics, S.Records, S.Declarations, S.Callbacks,
     S.MacroUses, S.MeasuredRecords, S.PinnedRecords, S.DamagedNames);
}

/// LLVM may be built without zstd.
static std::string compressed(std::string Bytes) {
  if (!zstd::isAvailable())
    return Bytes;
  llvm::SmallVector<uint8_t, 0> Small;
  zstd::compress(llvm::arrayRefFromStringRef(Bytes), Small,
                 zstd::BestSpeedCompression);
  ByteWriter Out;
  Out(uint64_t(Bytes.size()));
  return Out.Bytes.append(llvm::toStringRef(Small));
}

std::string encode(const Summary &S) {
  ByteWriter Out;
  Out(S);
  return compressed(std::move(Out.Bytes));
}

llvm::Expected<Summary>
decode(llvm::StringRef Bytes,
       llvm::function_ref<FileId(const FileSummary &)> NumberOf) {
  llvm::SmallVector<uint8_t, 0> Plain;
  if (zstd::isAvailable()) {
    ByteReader Packed(Bytes);
    uint64_t Size = 0;
    Packed(Size);
    if (llvm::Error Failure = zstd::decompress(
            llvm::arrayRefFromStringRef(Packed.Rest), Plain, Size))
      return Failure;
    Bytes = llvm::toStringRef(Plain);
  }
  // The table of files comes first, and is needed to read even itself.
  std::vector<FileSummary> Files;
  ByteReader{Bytes}(Files);
  ByteReader In(Bytes);
  for (const FileSummary &File : Files)
    In.Numbers.push_back(NumberOf(File));
  Summary Result;
  In(Result);
  if (In.Failed || !In.Rest.empty())
    return llvm::createStringError("its summary was cut short");
  return Result;
}

uint64_t hashOfContent(const Function &F) {
  ByteWriter Out;
  Out(F.Symbol, F.Flags, F.Variables, F.Nodes);
  return hashOf(Out.Bytes);
}

} // namespace kerf
