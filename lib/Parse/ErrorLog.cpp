#include "lib/Parse/ErrorLog.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace kerf {

bool ErrorLog::leavesAstWhole(unsigned ID) const {
  switch (ID) {
  case diag::err_capture_bad_target:
  case diag::err_cuda_device_exceptions:
  case diag::err_cuda_vla:
  case diag::err_cuda_grid_constant_not_allowed:
  case diag::err_target_unsupported_type:
  case diag::err_typecheck_invalid_restrict_not_pointer:
    return true;
  default:
    // What concerns one side alone is held back until the file is complete.
    return AtEnd && ID >= diag::DIAG_START_SEMA &&
           Semantics->CodeSynthesisContexts.empty() &&
           !Semantics->getCurFunctionDecl(/*AllowLambda=*/true);
  }
}

static const FunctionDecl *outermostFunction(const DeclContext *Context) {
  const FunctionDecl *Outermost = nullptr;
  for (; Context; Context = Context->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Context))
      Outermost = Function;
  return Outermost;
}

/// A function's body is instantiated after its caller is complete, unless the
/// caller needs its value or its type.
static bool keepsCallerWaiting(const Sema::CodeSynthesisContext &Step) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Step.Entity);
  return Step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation ||
         !Function || Function->isConstexpr() ||
         Function->getDeclaredReturnType()->getContainedDeducedType();
}

static void addContext(const Sema &Semantics, ParseError &Error) {
  auto Consider = [&](SourceLocation Loc) {
    if (Error.UserLoc.isInvalid() && Loc.isValid() &&
        !Semantics.getSourceManager().isInSystemHeader(Loc))
      Error.UserLoc = Loc;
  };
  Consider(Error.Loc);
  Error.Function = outermostFunction(Semantics.CurContext);
  bool Waits = true;
  for (const auto &Step : reverse(Semantics.CodeSynthesisContexts)) {
    Consider(Step.PointOfInstantiation);
    Waits = Waits && keepsCallerWaiting(Step);
    if (Waits)
      Error.Waiting.push_back(Step.PointOfInstantiation);
  }
}

/// The #include in the user's files that leads to \p Loc.
static SourceLocation usersInclude(const SourceManager &Sources,
                                   SourceLocation Loc) {
  while (Loc.isValid() && Sources.isInSystemHeader(Loc))
    Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
  return Loc;
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  if (std::exchange(AwaitsNote, false) && Level == DiagnosticsEngine::Note) {
    Errors.back().NoteLoc = Info.getLocation();
    Errors.back().NoteID = Info.getID();
  }
  if (Level < DiagnosticsEngine::Error || leavesAstWhole(Info.getID()))
    return;

  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Errors.push_back({.ID = Info.getID(),
                    .Message = std::string(Message),
                    .Loc = Info.getLocation()});
  if (Semantics)
    addContext(*Semantics, Errors.back());
  // Another library's assertion may only be about Clang. The runtime's is about
  // the build, and so is the user's to mend.
  if (ParseError &Last = Errors.back();
      Last.ID == diag::err_static_assert_failed && Last.UserLoc.isInvalid() &&
      Message.str().contains("kerf: "))
    Last.UserLoc = usersInclude(Info.getSourceManager(), Last.Loc);
  AwaitsNote = true;
}

} // namespace kerf
