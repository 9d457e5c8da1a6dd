// The options of all commands. --help lists them by group.

include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<NAME>, HelpText<title>;
def BuildGroup : Section<"Build (by default, the nearest compile_commands.json)">;
def DifficultGroup : Section<"Difficult builds">;
def KernelsGroup : Section<"Kernels">;
def LayoutGroup : Section<"Array and layout">;
def FindingsGroup : Section<"Findings">;
def AcceptedGroup : Section<"Only what is new">;
def ShardsGroup : Section<"Shards">;
def FixesGroup : Section<"Fixes">;
def SweepGroup : Section<"Combinations">;
def ProgramGroup : Section<"Building and running">;
def TimingGroup : Section<"Timing">;
def ResultsGroup : Section<"Results">;
def GeneralGroup : Section<"General">;

class Switch<string name, OptionGroup group, string help>
    : Flag<["--"], name>, Group<group>, HelpText<help>;

// Takes both "--name=value" and "--name value".
multiclass Valued<string name, string value, OptionGroup group, string help,
                  list<HelpTextVariant> elsewhere = []> {
  let HelpTextsForVariants = elsewhere in
  def NAME : Joined<["--"], name # "=">,
             Group<group>, MetaVarName<value>, HelpText<help>;
  def : Separate<["--"], name>, Alias<!cast<Option>(NAME)>;
}

// Takes "-x value", "-x=value" and "-xvalue".
multiclass Short<string name, string value, OptionGroup group, string help,
                 list<HelpTextVariant> elsewhere = []> {
  let HelpTextsForVariants = elsewhere in
  def NAME : JoinedOrSeparate<["-"], name>,
             Group<group>, MetaVarName<value>, HelpText<help>;
  def : Joined<["-"], name # "=">, Alias<!cast<Option>(NAME)>;
}

def ForCheck : OptionVisibility;
def ForPtx : OptionVisibility;
def ForPtxDiff : OptionVisibility;
def ForLayout : OptionVisibility;
def ForSpecialize : OptionVisibility;
def ForTune : OptionVisibility;
def ForMerge : OptionVisibility;
def ForDb : OptionVisibility;
def ForExplain : OptionVisibility;
def ForProfile : OptionVisibility;
def ForOptimize : OptionVisibility;
def ForCompare : OptionVisibility;

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForDb, ForOptimize, ForCompare] in {
defm BuildDirectory : Short<"p", "BUILD_DIR", BuildGroup,
  "Read compile_commands.json in this folder">;
defm BuildLog : Valued<"build-log", "FILE", BuildGroup,
  "Read the output of a verbose make or ninja">;

defm ExtraArgument : Valued<"extra-arg", "ARG", DifficultGroup,
  "Add an argument to every command">;
defm RemoveArgument : Valued<"remove-arg", "GLOB", DifficultGroup,
  "Take matching options out of every command">;
defm Exclude : Valued<"exclude", "GLOB", DifficultGroup,
  "Leave matching files and folders out">;
defm Architecture : Valued<"arch", "NAME", DifficultGroup,
  "Read device code as for this one: sm_80, gfx90a">;
}

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForDb, ForOptimize, ForProfile, ForCompare] in {
def Command : Option<["--"], "", KIND_REMAINING_ARGS>;
defm CudaPath : Valued<"cuda-path", "DIR", DifficultGroup,
  "Use this CUDA toolkit">;
}

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForDb, ForMerge, ForOptimize, ForCompare] in {
defm ConfigFile : Valued<"config-file", "FILE", GeneralGroup,
  "Read this in place of any .kerf.yaml">;
defm Root : Valued<"root", "DIR", GeneralGroup,
  "The project's folder (the git work tree, or '.')">;
}

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForMerge, ForOptimize, ForCompare] in
def AllowUnparsed : Switch<"allow-unparsed", DifficultGroup,
  "Name what was not read, but do not exit with 2">;

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForTune, ForMerge, ForOptimize, ForCompare] in
defm Parallel : Short<"j", "N", GeneralGroup,
  "Compile this many at once (one a core)">;

let Visibility = [ForCheck, ForPtx, ForPtxDiff, ForLayout, ForSpecialize,
                  ForTune, ForMerge, ForDb, ForExplain, ForProfile,
                  ForOptimize, ForCompare] in {
def Help : Switch<"help", GeneralGroup, "Print this help">;
def : Flag<["-"], "h">, Alias<Help>;
}

let Visibility = [ForCheck, ForMerge, ForLayout, ForSpecialize, ForCompare] in
defm Color : Valued<"color", "WHEN", GeneralGroup,
  "Colour the text: auto|always|never (auto)">;

let Visibility = [ForCheck, ForMerge, ForPtx, ForPtxDiff, ForCompare] in
defm Format : Valued<"format", "FORMAT", GeneralGroup,
  "Print as text|json|sarif|gitlab|html (text)",
  [HelpTextVariant<[ForPtx, ForPtxDiff], "Print as text|json (text)">]>;

// An option can have two help texts, and two of one name need other prefixes.
let Visibility = [ForOptimize], Prefixes = ["--", "-"] in
defm ReportFormat : Valued<"format", "FORMAT", GeneralGroup,
  "Print the report as text|json|html (text)">;

let Visibility = [ForDb, ForProfile] in
defm Output : Short<"o", "PATH", GeneralGroup,
  "Write compile_commands.json into this folder",
  [HelpTextVariant<[ForProfile], "Write the profile here (kerf-profile.json)">]>;

let Visibility = [ForCheck, ForLayout, ForSpecialize, ForTune, ForOptimize, ForCompare] in
defm Timeout : Valued<"timeout", "SECONDS", GeneralGroup,
  "Give up on a file after this long (300; 0: never)",
  [HelpTextVariant<[ForTune],
    "Give up on a run after this long (300; 0: never)">]>;

let Visibility = [ForCheck, ForMerge, ForLayout, ForSpecialize, ForOptimize] in {
def UnsafeFixes : Switch<"unsafe-fixes", FixesGroup,
  "Also make the changes that need an assumption">;
def Diff : Switch<"diff", FixesGroup,
  "Print the changes as a patch, and write nothing">;
}

let Visibility = [ForLayout] in {
defm Type : Valued<"type", "NAME", LayoutGroup,
  "Convert every array of this struct">;
defm Array : Valued<"array", "NAME", LayoutGroup,
  "Convert this array, and what it flows into">;
defm To : Valued<"to", "aosoa:W|soa|aos", LayoutGroup,
  "The layout; W is a power of two up to 1024">;
defm Row : Valued<"row", "K", LayoutGroup,
  "The numbers in a row of a flat array, if no index shows it">;
def ConvertAtBoundaries : Switch<"convert-at-boundaries", LayoutGroup,
  "Hand a plain copy to calls such as fwrite">;
}

let Visibility = [ForSpecialize] in {
defm On : Valued<"on", "VALUE=V1,V2,...", KernelsGroup,
  "Give each a version; 'TABLE={A,B}' hard-codes a table">;
defm Divisor : Valued<"divisor", "VALUE", KernelsGroup,
  "Divide by this with a multiply and a shift">;
}

let Visibility = [ForCheck, ForSpecialize] in
defm Switch : Valued<"switch", "MACRO", FixesGroup,
  "Take effect only in a build with -DMACRO",
  [HelpTextVariant<[ForCheck],
    "Use a replaced scan only in a build with -DMACRO">]>;

let Visibility = [ForCheck] in {
defm Shard : Valued<"shard", "I/N", ShardsGroup,
  "Parse the Ith of N parts of the build, from 1">;
def PreCommit : Switch<"pre-commit", AcceptedGroup,
  "Take the last files as those that pre-commit selected">;
defm EmitFacts : Valued<"emit-facts", "DIR", ShardsGroup,
  "Leave what was parsed here, for 'kerf merge'">;
}

let Visibility = [ForCheck, ForMerge, ForCompare] in {
def Advice : Switch<"advice", FindingsGroup,
  "Report advice too, as remarks">;
let HelpTextsForVariants = [HelpTextVariant<[ForCompare],
  "Compile both ports, and show their instructions">] in
def Evidence : Switch<"evidence", FindingsGroup,
  "Compile with and without each fix, and rank by the effect">;
def ExitZero : Switch<"exit-zero", FindingsGroup,
  "Do not exit with 1 for warnings">;
}

let Visibility = [ForCompare] in
defm Pair : Valued<"pair", "A=B", KernelsGroup,
  "Compare these two: names, labels or FILE:LINE">;

let Visibility = [ForCheck, ForMerge] in {
defm Checks : Valued<"checks", "GLOBS", FindingsGroup,
  "Run these checks; a leading '-' leaves one out">;

defm Baseline : Valued<"baseline", "FILE", AcceptedGroup,
  "Leave out the findings that this file accepts">;
defm WriteBaseline : Valued<"write-baseline", "FILE", AcceptedGroup,
  "Accept the present findings, in this file">;
defm ChangedSince : Valued<"changed-since", "REV", AcceptedGroup,
  "Report what was caused or touched since the merge base">;
def ReportUnused : Switch<"report-unused", AcceptedGroup,
  "Warn of stale baseline entries and unused NOLINTs">;

def Fix : Switch<"fix", FixesGroup,
  "Apply the fixes that are proved safe">;
defm ExportFixes : Valued<"export-fixes", "FILE", FixesGroup,
  "Write the fixes as clang-tidy's YAML">;
}

let Visibility = [ForCheck, ForOptimize, ForCompare] in
defm Target : Valued<"target", "NAME", BuildGroup,
  "Analyse only the files of this CMake target">;

let Visibility = [ForCheck, ForMerge, ForOptimize, ForCompare] in {
defm CacheFolder : Valued<"cache-dir", "DIR", GeneralGroup,
  "Keep what was parsed here (~/.cache/kerf)">;
def NoCache : Switch<"no-cache", GeneralGroup,
  "Parse every file, and keep nothing">;
defm Profile : Valued<"profile", "FILE", FindingsGroup,
  "Rank by the kernels' times in this profile",
  [HelpTextVariant<[ForCompare], "Rank by the times in this profile; one for each port">]>;
}

let Visibility = [ForPtx, ForPtxDiff, ForSpecialize] in
defm Kernel : Valued<"kernel", "NAME", KernelsGroup,
  "Show only these kernels, in detail; NAME may be a glob",
  [HelpTextVariant<[ForSpecialize],
    "A kernel, function or functor, or a launch's label">]>;
let Visibility = [ForPtx] in
def Annotate : Switch<"annotate", KernelsGroup,
  "Print the source with the instructions of each line">;
let Visibility = [ForPtxDiff] in
defm FailOn : Valued<"fail-on", "METRIC[:N],...", KernelsGroup,
  "Exit with 1 if a metric grew, by more than N">;

let Visibility = [ForTune] in {
defm Define : Valued<"define", "MACRO=V1,V2,...", SweepGroup,
  "Try these values; several multiply">;
defm BuildTimeout : Valued<"build-timeout", "SECONDS", SweepGroup,
  "Give up on a build after this long (0: never)">;

defm Metric : Valued<"metric", "REGEX", TimingGroup,
  "Take the number in its group, not the wall time">;
def Maximize : Switch<"maximize", TimingGroup,
  "A higher metric is better">;
defm Warmup : Valued<"warmup", "N", TimingGroup,
  "Runs of each that do not count (1)">;
defm Repeats : Valued<"repeats", "N", TimingGroup,
  "Runs of each that count (9)">;

defm AbsoluteTolerance : Valued<"absolute-tolerance", "X", ResultsGroup,
  "Numbers may differ by this much more">;
defm Record : Valued<"record", "FILE", ResultsGroup,
  "Keep the samples as JSON, and go on from them">;
defm Plot : Valued<"plot", "FILE", ResultsGroup,
  "Draw the result as SVG">;
}

let Visibility = [ForTune, ForOptimize] in {
defm BuildCommand : Valued<"build", "COMMAND", ProgramGroup,
  "Builds one combination into {dir}",
  [HelpTextVariant<[ForOptimize], "Builds the program (that of the CMake folder)">]>;
defm RunCommand : Valued<"run", "COMMAND", ProgramGroup,
  "Runs one combination from {dir}",
  [HelpTextVariant<[ForOptimize], "Runs it, from the project's root">]>;
defm BuildOnly : Valued<"build-only", "DIR", ProgramGroup,
  "Leave the builds here, with a runner that times them">;

defm Ignore : Valued<"ignore", "REGEX", ResultsGroup,
  "Do not compare the lines of output that match">;
defm Tolerance : Valued<"tolerance", "SHARE", ResultsGroup,
  "Numbers in the results may differ by this share">;
def Restart : Switch<"restart", ResultsGroup,
  "Discard what an earlier run has measured">;
}

let Visibility = [ForOptimize] in {
defm Results : Valued<"results", "DIR", ProgramGroup,
  "Take the winners from a folder that its runner has timed">;
defm Budget : Valued<"budget", "SECONDS", ProgramGroup,
  "Stop after this long, with the best so far (0: never)">;
}

// For kerf's developers: see docs/architecture.md.
let Visibility = [ForCheck, ForMerge], Flags = [HelpHidden] in {
defm Dump : Valued<"dump", "PARTS", GeneralGroup,
  "Print these parts of the model and the analyses">;
defm TimeTrace : Valued<"time-trace", "FILE", GeneralGroup,
  "Write how long each phase took, in Chrome's trace format">;
defm UnitSize : Valued<"unit-size", "NODES", GeneralGroup,
  "Fill a work unit up to this size">;
}
