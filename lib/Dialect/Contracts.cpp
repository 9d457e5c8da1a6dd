#include "lib/Dialect/Contracts.h"
#include "lib/Dialect/ContractTable.h"
#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace kerf {
namespace {

class ContractIndex {
public:
  ContractIndex();

  const Contract *find(StringRef Namespace, StringRef Class,
                       StringRef Name) const;

private:
  struct Scope {
    StringMap<Contract> Exact;
    std::vector<std::pair<StringRef, Contract>> ByPrefix;
  };

  std::map<std::pair<StringRef, StringRef>, Scope> Scopes;
};

} // namespace

ContractIndex::ContractIndex() {
  for (const ContractRow &Row : contractRows())
    for (const StringRef Namespace : split(Row.Namespaces, ' '))
      for (const StringRef Class : split(Row.Classes, ' ')) {
        Scope &In = Scopes[{Namespace == "::" ? "" : Namespace, Class}];
        for (StringRef Name : split(Row.Names, ' '))
          if (Name.consume_back("*"))
            In.ByPrefix.emplace_back(Name, Row.Terms);
          else
            In.Exact.try_emplace(Name, Row.Terms);
      }
}

const Contract *ContractIndex::find(StringRef Namespace, StringRef Class,
                                    StringRef Name) const {
  const auto In = Scopes.find({Namespace, Class});
  if (In == Scopes.end())
    return nullptr;
  if (const auto Exact = In->second.Exact.find(Name);
      Exact != In->second.Exact.end())
    return &Exact->second;
  for (const auto &[Prefix, Terms] : In->second.ByPrefix)
    if (Name.starts_with(Prefix))
      return &Terms;
  return nullptr;
}

StringRef plainNameOf(const FunctionDecl &F) {
  if (isa<CXXConstructorDecl>(F))
    return "new";
  if (F.isOverloadedOperator() || isa<CXXConversionDecl>(F))
    return "operator";
  StringRef Name = nameOf(&F);
  if (F.getBuiltinID())
    Name.consume_front("__builtin_");
  if (!Name.consume_back("_ptds"))
    Name.consume_back("_ptsz");
  return cudaNameOf(Name, F.getASTContext());
}

static bool isDeclaredIn(const FunctionDecl &F, StringRef Headers) {
  const SourceManager &Sources = F.getASTContext().getSourceManager();
  return any_of(F.redecls(), [&](const FunctionDecl *Each) {
    const StringRef File = sys::path::filename(
        Sources.getFilename(Sources.getExpansionLoc(Each->getLocation())));
    return is_contained(split(Headers, ' '), File);
  });
}

bool isMathematics(const FunctionDecl &F) {
  return isDeclaredIn(F, MathematicalHeaders);
}

Contract contractOf(const FunctionDecl &F) {
  if (!isLibraryDecl(F))
    return {};
  static const ContractIndex Index;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const StringRef Class = Method ? nameOf(Method->getParent()) : "";
  // A closure or an unnamed class has no row.
  if (Method && Class.empty())
    return {};
  if (const Contract *Row =
          Index.find(outermostNamespace(F), Class, plainNameOf(F))) {
    // The algorithm shares its name with the cast.
    Contract Terms = *Row;
    if (plainNameOf(F) == "move" && F.getNumParams() > 1)
      Terms.Does = Contract::Algorithm;
    return Terms;
  }
  if (F.isNoReturn())
    return {.Has = Effect::Trap, .Traits = Throws | RunsExitHandlers};
  // The target's own builtins read a thread's place, or meet other threads.
  const bool IsLocal =
      F.getBuiltinID()
          ? !F.getASTContext().BuiltinInfo.isTSBuiltin(F.getBuiltinID())
          : isMathematics(F) || isDeclaredIn(F, ThreadLocalHeaders);
  if (IsLocal || F.getBuiltinID() || isDeclaredIn(F, SelfContainedHeaders))
    return {.Has = Effect::Operands,
            .Traits = Keeps,
            .Serves = IsLocal ? Purpose::Local : Purpose::Other};
  return {};
}

} // namespace kerf
