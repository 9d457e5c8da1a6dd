#include "lib/Refactor/SharedConstant.h"
#include "lib/Build/Build.h"
#include "lib/Model/Hash.h"
#include "lib/Refactor/Assumptions.h"
#include <filesystem>

using namespace llvm;

namespace fs = std::filesystem;

namespace kerf {

std::string freshName(const Workspace &W, const std::string &Wanted) {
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

static void defineIn(FileId File, const SharedDefinition &Request,
                     FixBuilder &Out) {
  if (!Request.Needs.empty())
    Out.include(File, Request.Needs);
  const SourceText &Source = Out.W.Source;
  const Span Top = Source.topOf(File);
  const StringRef Before = Source.of({File, 0, Top.Begin}).rtrim(" \t\r\n");
  const StringRef After = Source.of({File, Top.End, UINT32_MAX}).ltrim(" \t\r");
  const bool FollowsText =
      (Source.before(Top).Text && !Before.empty()) || !Request.Needs.empty();
  Out.replace(Top, (FollowsText ? "\n" : "") + Request.Text +
                       (After.starts_with("\n") ? "" : "\n"));
}

static bool defineInOwnHeader(const SharedDefinition &Request,
                              FixBuilder &Out) {
  const Program &P = Out.W.P;
  const fs::path Beside = P.file(Request.Uses.front().File).Path;
  const fs::path Header = Beside.parent_path() / Request.HeaderName;
  const auto *Known = find_if(P.files(), [&](const SourceFile &File) {
    return File.Path == Header.string();
  });
  Out.addSubject(hashOf(Request.HeaderName));
  const std::string Include =
      Request.Needs.empty() ? "" : "#include " + Request.Needs + "\n\n";
  if (Known != P.files().end())
    defineIn(Known - P.files().begin() + 1, Request, Out);
  else if (!Out.W.Source.textOf(Header.string()).empty())
    return false;
  else
    Out.createFile(Header.string(),
                   "#pragma once\n\n" + Include + Request.Text);
  for (const Span Use : Request.Uses) {
    const fs::path From = fs::path(P.file(Use.File).Path).parent_path();
    Out.include(Use.File, '"' + Header.lexically_relative(From).string() + '"');
  }
  return true;
}

bool defineOnce(const SharedDefinition &Request, FixBuilder &Out) {
  for (const Span Place : Request.Homes)
    if (canBeHome(Out.W, Place.File, Request.Uses)) {
      defineIn(Place.File, Request, Out);
      return true;
    }
  return defineInOwnHeader(Request, Out);
}

bool defineHelper(StringRef Name, StringRef Text, ArrayRef<Span> Uses,
                  FixBuilder &Out) {
  const Workspace &W = Out.W;
  const std::string Guard =
      "KERF_" + StringRef(convertToSnakeFromCamelCase(Name)).upper();
  for (const Span Use : Uses) {
    bool IsDefined = false, IsAlone = !W.P.file(Use.File).IsHeader;
    for (FileId File = 1; File <= W.P.files().size(); ++File) {
      if (!W.P.file(File).IsInProject || !areReadTogether(W.P, File, Use.File))
        continue;
      const Span All = W.Source.whole(File);
      const StringRef Whole = W.Source.of(All);
      IsAlone &= File == Use.File ||
                 !(Whole.contains("<<<") || Whole.contains("__device__") ||
                   Whole.contains("__global__"));
      const Span Named =
          Whole.contains(Name) ? W.Source.find(All, Name) : Span();
      // The comment that leads it tells it from a function of the user's.
      if (Named && !Whole.contains(Text.split('\n').first))
        return false;
      IsDefined |= Named && W.Source.alwaysPrecedes(Named, Use);
    }
    if (IsDefined)
      continue;
    // A source for the host alone cannot read it.
    if (any_of(W.P.file(Use.File).Jobs, [&](unsigned Job) {
          return W.P.build().Jobs[Job].Passes.empty();
        }))
      return false;
    // Another file that is read with this one may get it too.
    defineIn(Use.File,
             {.Text = IsAlone ? Text.str()
                              : formatv("#ifndef {0}\n#define {0}\n{1}#endif\n",
                                        Guard, Text)
                                    .str()},
             Out);
    Out.addSubject(hashOf(Name));
  }
  return true;
}

std::optional<std::string> defineConstant(const ConstantRequest &Request,
                                          FixBuilder &Out) {
  std::string Name = freshName(
      Out.W,
      "k" + convertToCamelFromSnakeCase(StringRef(Request.Stem).trim('_'),
                                        /*capitalizeFirst=*/true));
  Out.addSubject(hashOf(Name));
  const fs::path Kernel = Out.W.P.file(Request.Uses.front().File).Path;
  SharedDefinition Definition{
      .Text = formatv("constexpr {0} {1} = {2};\n", Request.TypeName, Name,
                      Request.Initializer),
      .HeaderName = Kernel.stem().string() + "_constants.h",
      .Uses = Request.Uses,
      .Homes = Request.Uses};
  append_range(Definition.Homes, Request.Nearby);
  if (!defineOnce(Definition, Out))
    return std::nullopt;
  return Name;
}

} // namespace kerf
