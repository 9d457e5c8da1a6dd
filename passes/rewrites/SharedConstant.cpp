#include "passes/rewrites/SharedConstant.h"
#include "lib/Model/Hash.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace kerf {

static std::string freshName(const Workspace &W, StringRef Stem) {
  const std::string Wanted =
      "k" +
      convertToCamelFromSnakeCase(Stem.trim('_'), /*capitalizeFirst=*/true);
  auto IsTaken = [&](StringRef Name) {
    return any_of(seq<FileId>(1, W.P.files().size() + 1), [&](FileId File) {
      const Span All = W.Source.whole(File);
      return W.Source.of(All).contains(Name) && W.Source.find(All, Name);
    });
  };
  std::string Name = Wanted;
  for (unsigned Suffix = 2; IsTaken(Name); ++Suffix)
    Name = Wanted + std::to_string(Suffix);
  return Name;
}

static bool canBeHome(const Workspace &W, FileId File, ArrayRef<Span> Uses) {
  // A header that asks for its language may be read as C.
  return File && W.P.file(File).IsInProject &&
         !W.Source.find(W.Source.whole(File), "__cplusplus") &&
         all_of(Uses, [&](Span Use) {
           return W.Source.alwaysPrecedes(W.Source.topOf(File), Use);
         });
}

static void defineIn(FileId File, StringRef Definition, FixBuilder &Out) {
  const SourceText &Source = Out.W.Source;
  const Span Top = Source.topOf(File);
  const StringRef Before = Source.of({File, 0, Top.Begin}).rtrim(" \t\r\n");
  const StringRef After = Source.of({File, Top.End, UINT32_MAX}).ltrim(" \t\r");
  const bool FollowsText = Source.before(Top).Text.File != 0;
  Out.replace(Top, (FollowsText && !Before.empty() ? "\n" : "") + Definition +
                       (After.starts_with("\n") ? "" : "\n"));
}

static bool defineInOwnHeader(const ConstantRequest &Request,
                              StringRef Definition, FixBuilder &Out) {
  const Program &P = Out.W.P;
  const fs::path Kernel = P.file(Request.Uses.front().File).Path;
  const fs::path Header =
      Kernel.parent_path() / (Kernel.stem().string() + "_constants.h");
  const auto *Known = find_if(P.files(), [&](const SourceFile &File) {
    return File.Path == Header.string();
  });
  Out.addSubject(hashOf(Header.string()));
  if (Known != P.files().end())
    defineIn(Known - P.files().begin() + 1, Definition, Out);
  else if (std::error_code Ignored; fs::exists(Header, Ignored))
    return false;
  else
    Out.createFile(Header.string(), ("#pragma once\n\n" + Definition).str());
  for (const Span Use : Request.Uses) {
    const fs::path From = fs::path(P.file(Use.File).Path).parent_path();
    Out.include(Use.File, '"' + Header.lexically_relative(From).string() + '"');
  }
  return true;
}

std::optional<std::string> defineConstant(const ConstantRequest &Request,
                                          FixBuilder &Out) {
  std::string Name = freshName(Out.W, Request.Stem);
  const std::string Definition =
      formatv("constexpr {0} {1} = {2};\n", Request.TypeName, Name,
              Request.Initializer);
  Out.addSubject(hashOf(Name));
  for (const Span Place : concat<const Span>(Request.Uses, Request.Nearby))
    if (canBeHome(Out.W, Place.File, Request.Uses)) {
      defineIn(Place.File, Definition, Out);
      return Name;
    }
  if (!defineInOwnHeader(Request, Definition, Out))
    return std::nullopt;
  return Name;
}

} // namespace kerf
