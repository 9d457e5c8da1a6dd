// The entry point for `clang-tidy --load`.

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "lib/Config/Names.h"
#include "lib/Driver/PluginDriver.h"
#include "lib/Report/Printable.h"
#include "passes/checks/Checks.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using namespace clang::tidy;

namespace kerf {
namespace {

/// The one analysis that the checks of a file share.
struct SharedRun {
  llvm::StringSet<> Enabled;
  Overrides Given;
  std::optional<PluginReport> Result;
};

class Check : public ClangTidyCheck {
public:
  Check(const Rule &Of, ClangTidyContext *Context,
        std::shared_ptr<SharedRun> Shared)
      : ClangTidyCheck(Of.Name, Context), Of(Of), Run(std::move(Shared)) {
    Run->Enabled.insert(Of.Name);
    // Whoever names a check in full wants to hear from it.
    if (adviceOption().value_or(
            namedBy(Context->getOptions().Checks.value_or(""))
                .contains(Of.Name)))
      Run->Given.Advised.insert(Of.Name);
    for (const RuleOption &Option : Of.Options)
      if (const std::optional<StringRef> Text = Options.get(Option.Name))
        if (llvm::Error Failure =
                readOption(Of, Option.Name, *Text)
                    .moveInto(Run->Given.Options[keyOf(Option)])) {
          Run->Given.Options.erase(keyOf(Option));
          configurationDiag("%0") << toString(std::move(Failure));
        }
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "advice",
                  llvm::toStringRef(Run->Given.Advised.contains(Of.Name)));
    for (const RuleOption &Option : Of.Options) {
      const auto Set = Run->Given.Options.find(keyOf(Option));
      Options.store(Stored, Option.Name,
                    Set == Run->Given.Options.end() ? Option.Default
                                                    : Set->second);
    }
  }

  void registerPPCallbacks(const SourceManager &Sources, Preprocessor *PP,
                           Preprocessor *ForModules) override {
    Host = PP;
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    if (!Run->Result)
      analyse();
    for (const auto &[Name, Kind, Where, Message, Hints] : *Run->Result)
      if (Name == Of.Name)
        diag(Where.getBegin(), "%0", Kind)
            << Message << Where << ArrayRef(Hints);
  }

private:
  /// Not get<bool>(), whose symbol GCC and Clang spell differently: either may
  /// have built clang-tidy.
  std::optional<bool> adviceOption() const {
    const std::optional<StringRef> Text = Options.get("advice");
    if (!Text)
      return std::nullopt;
    if (long long Number = 0; !Text->getAsInteger(10, Number))
      return Number != 0;
    const std::optional<bool> Value = llvm::yaml::parseBool(*Text);
    if (!Value)
      configurationDiag("%0.advice takes true or false, not '%1'")
          << Of.Name << *Text;
    return Value;
  }

  std::string keyOf(const RuleOption &Option) const {
    return (Of.Name + "." + Option.Name).str();
  }

  void analyse() {
    for (const Rule &Other : allChecks())
      if (!Run->Enabled.contains(Other.Name))
        Run->Given.Checks += ("-" + Other.Name + ",").str();
    if (llvm::Error Failure = checkInPlugin(*Host, checkSuite(), Run->Given)
                                  .moveInto(Run->Result.emplace()))
      diag("kerf: %0", DiagnosticIDs::Error)
          << printable(toString(std::move(Failure)));
  }

  const Rule &Of;
  std::shared_ptr<SharedRun> Run;
  Preprocessor *Host = nullptr;
};

class Module : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // The checks of one file live and die together, and their run with them.
    const auto Current = std::make_shared<std::weak_ptr<SharedRun>>();
    for (const Rule &Of : allChecks())
      Factories.registerCheckFactory(
          Of.Name, [&Of, Current](StringRef Name, ClangTidyContext *Context) {
            std::shared_ptr<SharedRun> Run = Current->lock();
            if (!Run)
              *Current = Run = std::make_shared<SharedRun>();
            return std::make_unique<Check>(Of, Context, std::move(Run));
          });
  }
};

const ClangTidyModuleRegistry::Add<Module>
    Registration("kerf-module", "Finds lost speed in kernels.");

} // namespace
} // namespace kerf
