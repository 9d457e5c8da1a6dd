#include "tools/kerf/Findings.h"
#include "lib/Analysis/Dump.h"
#include "lib/Build/Files.h"
#include "lib/Build/Toolchain.h"
#include "lib/Config/Names.h"
#include "lib/Report/OutputFile.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace kerf {

using opt::ArgList;

Error forbid(const ArgList &Args, OptionId One, ArrayRef<OptionId> Others,
             StringRef Reason) {
  for (const OptionId Other : Others)
    if (Args.hasArg(One) && Args.hasArg(Other))
      return createStringError(
          Args.getLastArg(One)->getSpelling().rtrim('=') + " cannot go with " +
          Args.getLastArg(Other)->getSpelling().rtrim('=') + ": " + Reason);
  return Error::success();
}

static Expected<OutputFormat> readFormat(const ArgList &Args) {
  const StringRef Name = Args.getLastArgValue(OPT_Format, "text");
  const auto Format = StringSwitch<std::optional<OutputFormat>>(Name)
                          .Case("text", OutputFormat::Text)
                          .Case("json", OutputFormat::Json)
                          .Case("sarif", OutputFormat::Sarif)
                          .Case("gitlab", OutputFormat::CodeQuality)
                          .Case("html", OutputFormat::Html)
                          .Default(std::nullopt);
  if (!Format)
    return createStringError(
        "unknown format '" + Name +
        "'; --format takes text, json, sarif, gitlab or html");
  if (!Args.hasArg(OPT_Diff))
    return *Format;
  if (*Format != OutputFormat::Text)
    return createStringError(
        "--diff prints a patch, so it cannot go with --format=" + Name);
  return OutputFormat::Patch;
}

static Expected<std::string> readChecks(const ArgList &Args) {
  std::string Globs = join(Args.getAllArgValues(OPT_Checks), ",");
  if (Error Failure = checkGlobs(Globs, allChecks()))
    return Failure;
  if (pickedBy(continueGlobs("*", Globs), allChecks()).empty())
    return createStringError("--checks=" + Globs + " leaves no check to run");
  return Globs;
}

static Expected<std::vector<std::string>> readDump(const ArgList &Args) {
  const auto Known = map_range(dumpParts(), std::mem_fn(&DumpPart::Name));
  std::vector<std::string> Parts;
  for (const StringRef Part : split(Args.getLastArgValue(OPT_Dump), ','))
    if (is_contained(Known, Part))
      Parts.push_back(Part.str());
    else if (!Part.empty())
      return createStringError("--dump takes " + join(Known, ", ") + ", not '" +
                               Part + "'");
  return Parts;
}

static void readFixLevels(const ArgList &Args, CheckOptions &Options) {
  const bool Unsafe = Args.hasArg(OPT_UnsafeFixes);
  Options.Exported = Unsafe ? FixLevel::Unsafe : FixLevel::Safe;
  if (Args.hasArg(OPT_Fix, OPT_Diff))
    Options.Fixes = Options.Exported;
  else if (Unsafe && !Args.hasArg(OPT_ExportFixes) &&
           Options.Format != OutputFormat::Sarif)
    errs() << "kerf: note: --unsafe-fixes changes nothing without --fix or "
              "--diff\n";
}

static Error checkOutputs(const CheckOptions &Options) {
  if (!Options.FixesFile.empty() && !Options.NewBaselineFile.empty() &&
      realPath(absolutePath(Options.FixesFile)) ==
          realPath(absolutePath(Options.NewBaselineFile)))
    return createStringError("the baseline would overwrite the exported fixes");
  if (Error Failure = checkReplaceable(Options.FixesFile, OutputKind::Fixes))
    return Failure;
  return checkReplaceable(Options.NewBaselineFile, OutputKind::Baseline);
}

Expected<CheckOptions> readCheckOptions(const ArgList &Args) {
  if (Error Failure =
          forbid(Args, OPT_WriteBaseline,
                 {OPT_Baseline, OPT_ChangedSince, OPT_Diff, OPT_ReportUnused,
                  OPT_Profile},
                 "it accepts all findings in the files as they are"))
    return Failure;
  if (Error Failure =
          forbid(Args, OPT_ExportFixes, {OPT_Diff}, "each takes the fixes"))
    return Failure;
  CheckOptions Options;
  if (Error Failure = readChecks(Args).moveInto(Options.Checks))
    return Failure;
  if (Error Failure = readLimits(Args).moveInto(Options.Limits))
    return Failure;
  if (Error Failure = readFormat(Args).moveInto(Options.Format))
    return Failure;
  if (Error Failure = readSwitch(Args).moveInto(Options.Switch))
    return Failure;
  if (Error Failure = readNumber(Args, OPT_UnitSize, 0, DefaultUnitSize)
                          .moveInto(Options.UnitSize))
    return Failure;
  if (Error Failure = readDump(Args).moveInto(Options.Dump))
    return Failure;
  readFixLevels(Args, Options);
  Options.Build = readBuild(Args);
  Options.IncludeFolder = installedPath("include");
  Options.ConfigFile = Args.getLastArgValue(OPT_ConfigFile);
  Options.BaselineFile = Args.getLastArgValue(OPT_Baseline);
  Options.NewBaselineFile = Args.getLastArgValue(OPT_WriteBaseline);
  Options.ChangedSince = Args.getLastArgValue(OPT_ChangedSince);
  Options.ProfileFile = Args.getLastArgValue(OPT_Profile);
  Options.FixesFile = Args.getLastArgValue(OPT_ExportFixes);
  Options.Advice = Args.hasArg(OPT_Advice);
  Options.Evidence = Args.hasArg(OPT_Evidence);
  Options.AllowUnparsed = Args.hasArg(OPT_AllowUnparsed);
  Options.ReportUnused = Args.hasArg(OPT_ReportUnused);
  Options.ExitZero = Args.hasArg(OPT_ExitZero);
  Options.CacheFolder = readCacheFolder(Args);
  if (Error Failure = checkOutputs(Options))
    return Failure;
  return Options;
}

} // namespace kerf
