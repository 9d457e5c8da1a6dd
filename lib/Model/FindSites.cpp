#include "lib/Model/FindSites.h"
#include "lib/Dialect/Dialect.h"
#include "lib/Dialect/Forwarding.h"
#include "lib/Dialect/OtherModels.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Parse/ErrorRecovery.h"
#include "lib/Parse/SourceWatcher.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace kerf {

using Kind = DeviceSite::Kind;

/// The token by which the text alone shows a kernel or a device function.
static SourceLocation anchorOf(const FunctionDecl &Instance) {
  const FunctionDecl *F = Instance.getTemplateInstantiationPattern();
  F = F ? F : &Instance;
  F = F->getDefinition() ? F->getDefinition() : F;
  for (const Attr *Mark : F->attrs())
    if (isa<CUDAGlobalAttr, CUDADeviceAttr>(Mark) && !Mark->isImplicit() &&
        !Mark->isInherited())
      return Mark->getLocation();
  return F->getLocation();
}

/// The `<<<` of a launch, or else the name of the callee.
static SourceLocation anchorOf(const CallExpr &Call) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
      Launch && Launch->getConfig())
    return Launch->getConfig()->getBeginLoc();
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  const auto *Named = dyn_cast<DeclRefExpr>(Callee);
  return Named ? Named->getLocation() : Callee->getExprLoc();
}

static std::string nameAround(const Decl *D) {
  const auto *F = dyn_cast_if_present<FunctionDecl>(D);
  while (F && isLambdaCallOperator(F))
    F = dyn_cast_if_present<FunctionDecl>(F->getParentFunctionOrMethod());
  return F ? F->getQualifiedNameAsString() : "";
}

/// Whether the token at \p Index is the \p Name in `__attribute__((Name))`.
static bool isAttribute(ArrayRef<Token> Tokens, size_t Index, StringRef Name) {
  return Index >= 3 && Tokens[Index - 3].is(tok::kw___attribute) &&
         Tokens[Index].is(tok::identifier) &&
         Tokens[Index].getIdentifierInfo()->getName() == Name;
}

/// Whether \p Rest of a declaration leads to a function's body.
static bool leadsToBody(ArrayRef<Token> Rest) {
  int Depth = 0;
  tok::TokenKind Previous = tok::unknown;
  for (const Token &Tok : Rest) {
    Depth = std::max(0, Depth + int(Tok.is(tok::l_paren)) -
                            int(Tok.is(tok::r_paren)));
    if (Tok.is(tok::semi) ||
        (Depth == 0 && Tok.is(tok::equal) && Previous != tok::kw_operator))
      return false;
    if (Tok.is(tok::l_brace))
      return true;
    Previous = Tok.getKind();
  }
  return false;
}

namespace {

class SiteFinder : public ConstDynamicRecursiveASTVisitor {
public:
  SiteFinder(const CompileJob &Job, const ParsedSide &Parsed)
      : Job(Job), Parsed(Parsed) {
    ShouldVisitTemplateInstantiations = true;
    for (const UnreadText &Text : Parsed.Unread)
      for (const Token &Tok : Text.Tokens)
        Unread[Tok.getLocation()] = &Text;
  }

  std::vector<DeviceSite> run() {
    TraverseDecl(Parsed.Context.getTranslationUnitDecl());
    for (const Pragma &Each : Parsed.Pragmas)
      addForeign(Each.Where, modelOfPragma(Each.Words, Job.Enabled));
    for (const UnreadText &Text : Parsed.Unread)
      addDropped(Text);
    // The set grows meanwhile.
    for (size_t I = 0; !Unread.empty() && I < OnDevice.size(); ++I)
      addCallees(OnDevice[I]->getBody());
    return located();
  }

private:
  bool TraverseDecl(const Decl *D) override {
    if (!D || (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(D) &&
               isLibraryDecl(*D)))
      return true;
    const SaveAndRestore In(Around, isa<FunctionDecl>(D) ? D : Around);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (F->isThisDeclarationADefinition() && isKernel(*F))
      addKernel(*F);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    if (isa<CUDAKernelCallExpr>(Call)) {
      add(anchorOf(*Call), Kind::Launch, Around);
      return true;
    }
    if (Call->isInstantiationDependent())
      return true;
    Calls.insert(anchorOf(*Call));
    addForeign(anchorOf(*Call), modelOfCall(*Call, Job.Enabled));
    if (const std::optional<ForwardedLaunch> Forwarded =
            forwardedLaunchOf(*Call)) {
      Wrappers.insert(nameOf(Call->getDirectCallee()));
      add(anchorOf(*Call), Kind::Launch, Around);
      addKernels(callOperatorsOf(Forwarded->Work->getType()));
    }
    const std::optional<Meaning> Meant = meaningOf(*Call);
    const auto *Run = Meant ? std::get_if<Dispatch>(&*Meant) : nullptr;
    if (!Run || Run->How != Dispatch::Mode::Launch)
      return true;
    add(anchorOf(*Call), Kind::Launch, Around);
    addKernels(Run->Bodies);
    for (const Dispatch &Next : Run->Further)
      addKernels(Next.Bodies);
    return true;
  }

  void addKernels(const FunctionList &Bodies) {
    for (const FunctionDecl *Body : Bodies)
      if (!isLibraryDecl(*Body) && Body->isDefined())
        addKernel(*Body);
  }

  /// The first to claim an anchor keeps it.
  void add(SourceLocation Anchor, Kind What, const Decl *In) {
    const UnreadText *Text = Unread.lookup(Anchor);
    Sites.try_emplace(Anchor, DeviceSite{.What = What,
                                         .Function = nameAround(In),
                                         .Cause = Text ? Text->Cause : ""});
  }

  void addKernel(const FunctionDecl &F) {
    add(anchorOf(F), Kind::Kernel, &F);
    OnDevice.insert(&F);
  }

  void addForeign(SourceLocation Anchor, StringRef Model) {
    if (!Model.empty())
      Sites[Anchor] = {.Cause =
                           ("kerf does not read " + Model + " kernels").str(),
                       .IsForeign = true};
  }

  bool isLauncher(const Token &Tok) const {
    if (Tok.isNot(tok::identifier) || Calls.contains(Tok.getLocation()))
      return false;
    const StringRef Name = Tok.getIdentifierInfo()->getName();
    return mayNameLaunch(Name) || Wrappers.contains(Name) ||
           any_of(Job.LaunchWrappers, [&](StringRef Wrapper) {
             return Wrapper.substr(Wrapper.rfind(':') + 1) == Name;
           });
  }

  void addDropped(const UnreadText &Text) {
    const ArrayRef Tokens(Text.Tokens);
    for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
      const Token &Tok = Tokens[I];
      const bool IsBracket =
          Tok.is(tok::lesslessless) ||
          (Tok.is(tok::lessless) && Tokens[I + 1].is(tok::less));
      if ((IsBracket && Tokens[I - 1].isNot(tok::kw_operator)) ||
          (isLauncher(Tok) && Tokens[I + 1].isOneOf(tok::l_paren, tok::less)))
        add(Tok.getLocation(), Kind::Launch, Text.Owner);
      else if (isAttribute(Tokens, I, "global") &&
               leadsToBody(Tokens.drop_front(I)))
        add(Tok.getLocation(), Kind::Kernel, Text.Owner);
      else if (isAttribute(Tokens, I, "device") &&
               leadsToBody(Tokens.drop_front(I)))
        add(Tok.getLocation(), Kind::Function, Text.Owner);
    }
  }

  /// What a kernel calls need not be marked, as where Kokkos runs on a CPU.
  void addCallees(const Stmt *S) {
    if (!S)
      return;
    const Decl *Used = nullptr;
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Used = Call->getCalleeDecl();
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      Used = Construct->getConstructor();
    if (const auto *F = dyn_cast_if_present<FunctionDecl>(Used);
        F && !isLibraryDecl(*F) && OnDevice.insert(F) &&
        Unread.contains(anchorOf(*F)))
      add(anchorOf(*F), Kind::Function, F);
    for (const Stmt *Child : S->children())
      addCallees(Child);
  }

  std::vector<DeviceSite> located() {
    const SourceManager &Sources = Parsed.Context.getSourceManager();
    std::map<std::pair<SourceLocation, Kind>, unsigned> Counts;
    std::vector<DeviceSite> All;
    for (auto &[Anchor, Site] : Sites) {
      const FullSourceLoc Where(Sources.getFileLoc(Anchor), Sources);
      const OptionalFileEntryRef File =
          Where.isValid() ? Where.getFileEntryRef() : std::nullopt;
      if (!File || Where.isInSystemHeader())
        continue;
      Site.File = Sources.getFileManager().getCanonicalName(*File);
      Site.Line = Where.getLineNumber();
      Site.Column = Where.getColumnNumber();
      Site.Ordinal = Counts[{Where, Site.What}]++;
      All.push_back(std::move(Site));
    }
    return All;
  }

  const CompileJob &Job;
  const ParsedSide &Parsed;
  /// By the location of each token.
  DenseMap<SourceLocation, const UnreadText *> Unread;
  MapVector<SourceLocation, DeviceSite> Sites;
  /// The anchors of the calls that the AST has.
  DenseSet<SourceLocation> Calls;
  /// The functions that were seen to launch what they are given.
  StringSet<> Wrappers;
  SetVector<const FunctionDecl *> OnDevice;
  const Decl *Around = nullptr;
};

} // namespace

std::vector<DeviceSite> findSites(const CompileJob &Job,
                                  const ParsedSide &Parsed) {
  return SiteFinder(Job, Parsed).run();
}

} // namespace kerf
