// The program that `kerf tune --build-only` leaves beside the builds.

#include "lib/Driver/ExitCode.h"
#include "lib/Driver/Tune.h"
#include "lib/Report/Printable.h"
#include <getopt.h>

using namespace llvm;
using namespace kerf;

constexpr StringLiteral Usage = R"(Usage: run [OPTION...]

Times the builds in the folder that this program is in, and names the best. An
interrupted run goes on where it stopped. The commands run in the current folder.

  --record FILE  Keep the samples here (record.json in that folder)
  --plot FILE    Draw the result as SVG
  --restart      Discard the samples that the record holds
  --help         Print this help
)";

int main(int Count, char **Values) {
  constexpr option Options[] = {{"record", required_argument, nullptr, 'r'},
                                {"plot", required_argument, nullptr, 'p'},
                                {"restart", no_argument, nullptr, 's'},
                                {"help", no_argument, nullptr, 'h'},
                                {}};
  constexpr int Failed = static_cast<int>(ExitCode::Incomplete);
  TuneOutputs Outputs;
  for (int Next;
       (Next = getopt_long(Count, Values, "-h", Options, nullptr)) != -1;) {
    if (Next == 'r') {
      Outputs.RecordPath = optarg;
    } else if (Next == 'p') {
      Outputs.PlotPath = optarg;
    } else if (Next == 's') {
      Outputs.Restart = true;
    } else {
      (Next == 'h' ? outs() : errs()) << Usage;
      return Next == 'h' ? 0 : Failed;
    }
  }
  const std::string Self = sys::fs::getMainExecutable(Values[0], nullptr);
  Error Failure =
      timeBuilds(sys::path::parent_path(Self), Outputs, outs(), errs());
  if (!Failure)
    return 0;
  printError(errs(), std::move(Failure));
  return Failed;
}
