#include "lib/Parse/Frontend.h"
#include "lib/Parse/FileSystem.h"
#include "lib/Parse/LaunchBrackets.h"
#include "lib/Parse/SourceWatcher.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace kerf {
namespace {

class ParseAction : public ASTFrontendAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    return createLibrarySkipper();
  }
};

} // namespace

static void allowCopiesOfBuiltins(CompilerInvocation &Invocation,
                                  llvm::vfs::FileSystem &Files) {
  std::string Path = Invocation.getHeaderSearchOpts().ResourceDir +
                     "/include/" + BuiltinVariables.str();
  auto Header = Files.getBufferForFile(Path);
  if (!Header)
    return;
  const std::string Text = withCopyableVariables((*Header)->getBuffer());
  Invocation.getPreprocessorOpts().addRemappedFile(
      Path, MemoryBuffer::getMemBufferCopy(Text, Path).release());
}

static std::unique_ptr<CompilerInvocation>
runDriver(const CompileJob &Job, Compilation As,
          const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
          ErrorLog &Log) {
  std::vector<const char *> Arguments;
  for (const std::string &Argument : Job.ClangArguments)
    Arguments.push_back(Argument.c_str());
  if (As.Pass) {
    for (const std::string &Argument : As.Pass->Arguments)
      Arguments.push_back(Argument.c_str());
    Arguments.insert(
        Arguments.end(),
        {As.Which == Side::Device ? "--cuda-device-only" : "--cuda-host-only",
         "-idirafter", BuiltinFolder.data()});
  }
  DiagnosticOptions Options;
  return createInvocation(
      Arguments, {.Diags = CompilerInstance::createDiagnostics(
                      *Files, Options, &Log, /*ShouldOwnClient=*/false),
                  .VFS = Files});
}

/// Clang's header asks for "cuda.h", which nvcc never does. So a project may
/// have its own of that name.
static void preferToolkitsHeader(CompilerInvocation &Invocation,
                                 const CompileJob &Job) {
  const std::string Path =
      Invocation.getHeaderSearchOpts().ResourceDir + "/include/cuda.h";
  Invocation.getPreprocessorOpts().addRemappedFile(
      Path,
      MemoryBuffer::getMemBufferCopy(
          "#include \"" + Job.StandardFolders.front() + "/cuda.h\"\n", Path)
          .release());
}

static void configure(CompilerInvocation &Invocation, const CompileJob &Job,
                      llvm::vfs::FileSystem &Files) {
  Invocation.getFrontendOpts().DisableFree = false;
  Invocation.getFrontendOpts().SkipFunctionBodies = true;
  // A guess at a misspelt name would put code in the AST that nobody wrote.
  Invocation.getLangOpts().SpellChecking = false;
  PreprocessorOptions &Preprocessing = Invocation.getPreprocessorOpts();
  std::vector<std::string> &Forced = Preprocessing.Includes;
  // The driver takes HEADER.pch for the first forced include, if there is one.
  if (const std::string Path =
          std::exchange(Preprocessing.ImplicitPCHInclude, {});
      !Path.empty())
    Forced.emplace(Forced.begin(), StringRef(Path).rsplit('.').first);
  // Two runs are compared by their text, which may hold __TIME__.
  Preprocessing.SourceDateEpoch = 0;
  if (!Job.hasTwoSides() || Job.isHip())
    return;
  preferToolkitsHeader(Invocation, Job);
  Invocation.getLangOpts().GPUAllowDeviceInit = true;
  allowCopiesOfBuiltins(Invocation, Files);
  // After Clang's CUDA header, and before the user's forced includes.
  Forced.emplace(Forced.begin() + (Forced.empty() ? 0 : 1), PreludePath);
}

Frontend::Frontend(const CompileJob &Job, Side Which, Approach How)
    : Job(Job), Which(Which), How(std::move(How)),
      Action(std::make_unique<ParseAction>()) {}

Frontend::~Frontend() {
  if (Watcher)
    Action->EndSourceFile();
}

Expected<std::unique_ptr<Frontend>>
Frontend::create(const CompileJob &Job,
                 const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &FileSystem,
                 Compilation As, Approach How) {
  std::unique_ptr<Frontend> Run(new Frontend(Job, As.Which, std::move(How)));
  auto Refusal = [&] {
    const std::vector<ParseError> &Errors = Run->Log.Errors;
    return createStringError(
        "Clang cannot start on this file" +
        (Errors.empty() ? "" : ": " + Errors.front().Message) +
        "; if an option is the cause, drop it with --remove-arg");
  };

  std::shared_ptr Invocation = runDriver(Job, As, FileSystem, Run->Log);
  if (!Invocation || Invocation->getFrontendOpts().Inputs.size() != 1)
    return Refusal();
  configure(*Invocation, Job, *FileSystem);

  Run->Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  CompilerInstance &Compiler = *Run->Compiler;
  Compiler.setVirtualFileSystem(FileSystem);
  Compiler.createDiagnostics(&Run->Log, /*ShouldOwnClient=*/false);
  Compiler.getDiagnostics().setFatalsAsError(true);
  // Unlike -Wno-everything, this spares Sema the flow graph of each function.
  Compiler.getDiagnostics().setIgnoreAllWarnings(true);
  if (!Compiler.createTarget() ||
      !Run->Action->BeginSourceFile(Compiler,
                                    Compiler.getFrontendOpts().Inputs.front()))
    return Refusal();
  // What the driver disliked and got over says nothing about the code.
  Run->Log.Errors.clear();

  Preprocessor &PP = Compiler.getPreprocessor();
  auto Watcher = std::make_unique<SourceWatcher>(PP, Job, Run->How.AsClang);
  Run->Watcher = Watcher.get();
  PP.addPPCallbacks(std::move(Watcher));
  auto Brackets = std::make_unique<LaunchBrackets>(PP);
  Run->Brackets = Brackets.get();
  PP.addPPCallbacks(std::move(Brackets));
  return Run;
}

void Frontend::parse() {
  Compiler->createSema(TU_Complete, /*CompletionConsumer=*/nullptr);
  Log.Semantics = &Compiler->getSema();
  Cures Treatment(Compiler->getSema(), How.Needed,
                  /*InfersDevice=*/Job.IsNvhpc);
  std::vector<Token> Written;
  Preprocessor &PP = Compiler->getPreprocessor();
  PP.setTokenWatcher([&](const Token &Tok) {
    Log.AtEnd = Tok.is(tok::eof);
    if (std::optional<size_t> Hash = Watcher->userToken(Tok))
      UserTokens.push_back(*Hash);
    if (Watcher->inUserFile() && !Tok.isAnnotation() && Tok.isNot(tok::eof))
      Written.push_back(Tok);
    // This is the parser's own token, which it has yet to look at.
    Treatment.treat(const_cast<Token &>(Tok), Watcher->inUserFile());
  });
  // An action fails through its diagnostics, which are in the log.
  llvm::consumeError(Action->Execute());
  PP.setTokenWatcher(nullptr);

  Brackets->restoreText();
  Treatment.finish();
  Prescribed = Treatment.prescribe(Log.Errors);
  Damaged = assessDamage(Compiler->getASTContext(), Log.Errors,
                         Watcher->MacroUses, Written);
}

Preprocessor &Frontend::startPreprocessing(StandardHeaders &Standard) {
  Preprocessor &PP = Compiler->getPreprocessor();
  Standard.attachTo(PP);
  PP.IgnorePragmas();
  PP.EnterMainSourceFile();
  return PP;
}

size_t Frontend::hashOfText(StandardHeaders &Standard, unsigned WarpLanes) {
  Preprocessor &PP = startPreprocessing(Standard);
  size_t Hash = 0;
  SmallString<64> Buffer;
  for (Token Tok; PP.Lex(Tok), Tok.isNot(tok::eof);)
    if (!Tok.isAnnotation()) {
      const StringRef Word = PP.getSpelling(Tok, Buffer);
      // HIP's own headers, which are passed over, make that name a constant.
      Hash = llvm::hash_combine(Hash, Word, Word == "warpSize" ? WarpLanes : 0);
    }
  // #error and a missing header yield no token.
  return llvm::hash_combine(
      Hash, count_if(Log.Errors, [&](const ParseError &Error) {
        return Error.Loc.isValid() &&
               !PP.getSourceManager().isInSystemHeader(Error.Loc);
      }));
}

bool Frontend::yieldsUserTokens(ArrayRef<size_t> Tokens,
                                StandardHeaders &Standard) {
  Preprocessor &PP = startPreprocessing(Standard);
  Token Tok;
  do {
    PP.Lex(Tok);
    if (std::optional<size_t> Hash = Watcher->userToken(Tok))
      if (Tokens.empty() || Tokens.consume_front() != *Hash)
        return false;
  } while (Tok.isNot(tok::eof));
  return Tokens.empty();
}

ParsedSide Frontend::parsedSide() const {
  return {.Context = Compiler->getASTContext(),
          .Preprocessor = Compiler->getPreprocessor(),
          .Which = Which,
          .Skipped = Watcher->Skipped,
          .MacroUses = Watcher->MacroUses,
          .Damaged = Damaged.Declarations,
          .Unread = Damaged.Unread,
          .Pragmas = Watcher->Pragmas};
}

bool Frontend::askedForCompiler() const { return Watcher->AskedForCompiler; }

} // namespace kerf
