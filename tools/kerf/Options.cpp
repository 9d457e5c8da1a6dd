#include "tools/kerf/Options.h"
#include "lib/Build/Files.h"
#include "lib/Build/Toolchain.h"
#include "lib/Config/Configuration.h"
#include "lib/Driver/Rewrite.h"
#include "lib/Jobs/Cache.h"
#include "lib/Report/OutputFile.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/TimeProfiler.h"
#include <cmath>

using namespace llvm;
using namespace llvm::opt;

namespace kerf {

#define OPTTABLE_STR_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE

#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info OptionRows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

namespace {

struct OptionTable : GenericOptTable {
  OptionTable()
      : GenericOptTable(OptionStrTable, OptionPrefixesTable, OptionRows) {}
};

} // namespace

static Error unknownOption(const OptTable &Table, const Subcommand &Command,
                           StringRef Spelling) {
  constexpr unsigned MostTypos = 2;
  std::string Nearest;
  const std::string WayOut =
      Table.findNearest(Spelling, Nearest, Visibility(Command.Options),
                        /*MinimumLength=*/3) <= MostTypos
          ? "did you mean '" + Nearest + "'?"
          : "'kerf " + std::string(Command.Name) +
                " --help' lists them, and compiler flags go after '--'";
  return createStringError("unknown option '" + Spelling + "'; " + WayOut);
}

std::vector<OptionHelp> optionsOf(const Subcommand &Command) {
  const OptionTable Table;
  std::vector<OptionHelp> All;
  for (const OptTable::Info &Row : OptionRows)
    if (const char *Text =
            Table.getOptionHelpText(Row.ID, Visibility(Command.Options));
        Text && (Row.Visibility & Command.Options) && !(Row.Flags & HelpHidden))
      All.push_back(
          {Table.getOptionPrefixedName(Row.ID).str(), Row.MetaVar, Text});
  return All;
}

static Error chooseColors(const ArgList &Args) {
  const StringRef When = Args.getLastArgValue(OPT_Color, "auto");
  if (!is_contained({"auto", "always", "never"}, When))
    return createStringError("--color takes auto, always or never, not '" +
                             When + "'");
  const bool IsWelcome = sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_fd_ostream *OS : {&outs(), &errs()})
    OS->enable_colors(When == "always" ||
                      (When == "auto" && IsWelcome && OS->has_colors()));
  return Error::success();
}

static Expected<ExitCode> runTimed(const Subcommand &Command,
                                   const ArgList &Args) {
  const StringRef Path = Args.getLastArgValue(OPT_TimeTrace);
  if (Error Failure = checkReplaceable(Path, OutputKind::Times))
    return Failure;
  timeTraceProfilerInitialize(/*TimeTraceGranularity=*/0, "kerf");
  Expected<ExitCode> Result = Command.Run(Args);
  if (!Result)
    return Result;
  SmallString<0> Text;
  raw_svector_ostream OS(Text);
  timeTraceProfilerWrite(OS);
  if (Error Failure = writeFile(Path, Text))
    return Failure;
  return Result;
}

static const OptionTable &table() {
  // Parsed arguments point into it.
  static const OptionTable Only;
  return Only;
}

Expected<InputArgList> parseArguments(const Subcommand &Command,
                                      ArrayRef<const char *> Arguments) {
  const OptTable &Table = table();
  const Visibility Own(Command.Options);
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  InputArgList List =
      Table.ParseArgs(Arguments, MissingIndex, MissingCount, Own);
  if (MissingCount != 0)
    return createStringError(Twine(Arguments[MissingIndex]) + " needs a value");
  for (const Arg *Each : List) {
    if (Each->getOption().matches(OPT_UNKNOWN))
      return unknownOption(Table, Command, Each->getSpelling());
    // An unset variable in a script must not pass for a default.
    if (Each->getOption().getGroup().isValid() && Each->containsValue(""))
      return createStringError(Each->getSpelling().rtrim('=') +
                               " needs a value");
  }
  return List;
}

Expected<ExitCode> runCommand(const Subcommand &Command,
                              ArrayRef<const char *> Arguments) {
  Expected<InputArgList> Parsed = parseArguments(Command, Arguments);
  if (!Parsed)
    return Parsed.takeError();
  const ArgList &List = *Parsed;
  if (Error Failure = chooseColors(List))
    return Failure;
  if (!List.hasArg(OPT_Help))
    return List.hasArg(OPT_TimeTrace) ? runTimed(Command, List)
                                      : Command.Run(List);
  table().printHelp(outs(), Command.Usage, Command.Overview,
                    /*ShowHidden=*/false,
                    /*ShowAllAliases=*/false, Visibility(Command.Options));
  outs() << "\nExit code: " << Command.ExitCodes << '\n';
  return ExitCode::Clean;
}

Expected<unsigned> readNumber(const ArgList &Args, OptionId Id, unsigned Least,
                              unsigned Default) {
  const opt::Arg *Given = Args.getLastArg(Id);
  if (!Given)
    return Default;
  unsigned Number = 0;
  if (!to_integer(Given->getValue(), Number, 10) || Number < Least)
    return createStringError(Given->getSpelling().rtrim('=') +
                             " needs a whole number from " + Twine(Least) +
                             " up, not '" + Given->getValue() + "'");
  return Number;
}

Expected<unsigned> readParallel(const ArgList &Args) {
  return readNumber(Args, OPT_Parallel, 1,
                    hardware_concurrency().compute_thread_count());
}

Expected<ChildLimits> readLimits(const ArgList &Args) {
  constexpr unsigned DefaultTimeoutSeconds = 300;
  Expected<unsigned> Parallel = readParallel(Args);
  if (!Parallel)
    return Parallel.takeError();
  Expected<unsigned> Seconds =
      readNumber(Args, OPT_Timeout, 0, DefaultTimeoutSeconds);
  if (!Seconds)
    return Seconds.takeError();
  return ChildLimits{*Parallel, std::chrono::seconds(*Seconds)};
}

Expected<bool> wantsJson(const ArgList &Args) {
  const StringRef Name = Args.getLastArgValue(OPT_Format, "text");
  if (Name != "text" && Name != "json")
    return createStringError("unknown format '" + Name +
                             "'; --format takes text or json");
  return Name == "json";
}

Expected<std::string> readSwitch(const ArgList &Args) {
  const StringRef Name = Args.getLastArgValue(OPT_Switch);
  if (!Name.empty() && !clang::isValidAsciiIdentifier(Name))
    return createStringError("--switch takes the name of a macro, not '" +
                             Name + "'");
  return Name.str();
}

Error readTolerance(const ArgList &Args, OptionId Id, double &To) {
  const opt::Arg *Given = Args.getLastArg(Id);
  if (!Given ||
      (to_float(Given->getValue(), To) && std::isfinite(To) && To >= 0))
    return Error::success();
  return createStringError(Given->getSpelling().rtrim('=') +
                           " needs a number such as 1e-6, not '" +
                           Given->getValue() + "'");
}

std::string readCacheFolder(const ArgList &Args) {
  return Args.hasArg(OPT_NoCache)
             ? ""
             : Args.getLastArgValue(OPT_CacheFolder, Cache::defaultFolder())
                   .str();
}

Expected<RewriteOptions> readRewriteOptions(const ArgList &Args) {
  RewriteOptions Options{.Build = readConfiguredBuild(Args),
                         .IncludeFolder = installedPath("include"),
                         .Unsafe = Args.hasArg(OPT_UnsafeFixes),
                         .Diff = Args.hasArg(OPT_Diff),
                         .AllowUnparsed = Args.hasArg(OPT_AllowUnparsed)};
  if (Error Failure = readLimits(Args).moveInto(Options.Limits))
    return Failure;
  return Options;
}

Expected<ExitCode> runRewrite(const ArgList &Args,
                              Expected<std::unique_ptr<Rewrite>> Pass) {
  if (!Pass)
    return Pass.takeError();
  Expected<RewriteOptions> Options = readRewriteOptions(Args);
  if (!Options)
    return Options.takeError();
  return runRewrite(*Options, **Pass, outs(), errs());
}

ProfilerSetup readProfiler(const ArgList &Args) {
  return {installedPath("lib/kerf" + ProfilerName.str()),
          Args.getLastArgValue(OPT_CudaPath).str()};
}

BuildOptions readBuild(const ArgList &Args) {
  auto Last = [&](OptionId Id) { return Args.getLastArgValue(Id).str(); };
  BuildOptions Build;
  Build.Paths = Args.getAllArgValues(OPT_INPUT);
  Build.BuildDirectory = Last(OPT_BuildDirectory);
  Build.BuildLog = Last(OPT_BuildLog);
  if (Args.hasArg(OPT_Command))
    Build.Command = Args.getAllArgValues(OPT_Command);
  Build.ExtraArguments = Args.getAllArgValues(OPT_ExtraArgument);
  Build.RemovedArguments = Args.getAllArgValues(OPT_RemoveArgument);
  Build.CudaPath = Last(OPT_CudaPath);
  Build.Excludes = Args.getAllArgValues(OPT_Exclude);
  Build.Architecture = Last(OPT_Architecture);
  Build.Root = Last(OPT_Root);
  Build.Targets = Args.getAllArgValues(OPT_Target);
  return Build;
}

BuildOptions readConfiguredBuild(const ArgList &Args) {
  BuildOptions Build = readBuild(Args);
  // The command reports a root that is not there.
  const Project Tree =
      expectedToOptional(findProject(Build.Root)).value_or(Project());
  const auto Config = std::make_shared<Configuration>(
      allChecks(), Overrides{Args.getLastArgValue(OPT_ConfigFile).str()},
      Tree.Root);
  Build.SettingsOf = [Config](StringRef File) {
    return Config->settingsForBuild(File);
  };
  return Build;
}

} // namespace kerf
