// The entry point of the pass plugin, for opt and clang.

#include "passes/ir/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace kerf::ir;

// LLVM hands options to a plugin in no other way than by globals.
static cl::list<std::string>
    SpecializeOn("kerf-specialize-on",
                 cl::value_desc("FUNCTION:ARGUMENT=V1,V2"),
                 cl::desc("Version a function on these values"));
static cl::opt<bool>
    Inline("kerf-inline",
           cl::desc("Inline small, hot device calls in spite of noinline"));
static cl::opt<unsigned>
    InlineLimit("kerf-inline-limit", cl::init(100),
                cl::desc("The most instructions that kerf-inline takes in"));

static void registerPasses(PassBuilder &Builder) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, Nested) {
        if (Name == "kerf-specialize")
          Passes.addPass(SpecializePass(SpecializeOn));
        else if (Name == "kerf-inline")
          Passes.addPass(InlineHotPass(InlineLimit, FunctionPassManager()));
        else if (Name == "kerf-remarks")
          Passes.addPass(createModuleToFunctionPassAdaptor(RemarksPass()));
        else
          return false;
        return true;
      });

  // First, so that every later pass sees the constants.
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(SpecializePass(SpecializeOn));
      });
  // After simplification, which a function's size and heat depend on.
  Builder.registerOptimizerEarlyEPCallback(
      [&Builder](ModulePassManager &Passes, OptimizationLevel Level,
                 ThinOrFullLTOPhase Phase) {
        if (Inline && Level != OptimizationLevel::O0)
          Passes.addPass(InlineHotPass(
              InlineLimit,
              Builder.buildFunctionSimplificationPipeline(Level, Phase)));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(RemarksPass()));
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "kerf", KERF_VERSION, registerPasses};
}
