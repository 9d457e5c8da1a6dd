// How kerf talks to the profiler that it loads into a program: variables of the
// environment go in, and a file for each process comes out.

#ifndef KERF_LIB_MEASURE_PROFILE_PROTOCOL_H
#define KERF_LIB_MEASURE_PROFILE_PROTOCOL_H

#include "lib/Measure/Profile/Profile.h"

namespace kerf {

/// Takes the files. Without it, the profiler does nothing.
constexpr const char *PartsVariable = "KERF_PROFILER_FOLDER";
/// The folders that may hold CUPTI, with colons between them.
constexpr const char *CuptiVariable = "KERF_PROFILER_CUPTI";
/// If it is set, what comes back from the device gets a digest, and this many
/// bytes of it are kept.
constexpr const char *KeepVariable = "KERF_PROFILER_KEEP";
/// The nanoseconds for which each launch is held back.
constexpr const char *DelayVariable = "KERF_PROFILER_DELAY";

struct Digest {
  uint64_t Bytes = 0;
  uint64_t Hash = 0;
  /// The same for any order of the bytes, and any number of zeros among them.
  /// Those of two pieces add up to that of both.
  uint64_t Sums = 0;
  /// How many of its first bytes were kept.
  uint64_t Kept = 0;
};

inline Digest digestOf(StringRef Data) {
  // A block's sums fit 32 bits, so that the loop is vectorised well.
  constexpr size_t Block = 1 << 15;
  constexpr uint64_t Spread = 0x9E3779B97F4A7C15;
  Digest Made{Data.size(), xxh3_64bits(Data)};
  for (; !Data.empty(); Data = Data.substr(Block)) {
    uint32_t Plain = 0, Squares = 0;
    for (const uint16_t Byte : Data.take_front(Block).bytes()) {
      Plain += Byte;
      Squares += static_cast<uint16_t>(Byte * Byte);
    }
    Made.Sums += Plain * Spread + Squares;
  }
  return Made;
}

/// NAME.json. The bytes that were kept follow each other in NAME.data.
struct ProcessRecord {
  unsigned Rank = 0;
  /// When it began, in nanoseconds.
  uint64_t Start = 0;
  /// Why its kernels could not be timed; else empty.
  std::string Problem;
  Profile Times;
  std::vector<Digest> Returned;
};

void describe(Digest &Of, auto Field) {
  Field("bytes", Of.Bytes);
  Field("hash", Of.Hash);
  Field("sums", Of.Sums);
  Field("kept", Of.Kept);
}

void describe(ProcessRecord &Of, auto Field) {
  Field("rank", Of.Rank);
  Field("start", Of.Start);
  Field("problem", Of.Problem);
  Field("times", Of.Times);
  Field("returned", Of.Returned);
}

constexpr FileFormat ProcessFormat = {"kerf-process", 1,
                                      "a record of a process"};

/// The place of this process in a parallel job.
struct JobPlace {
  unsigned Rank = 0;
  unsigned Size = 1;
};

inline JobPlace placeInJob() {
  const auto Read = [](const char *Name, unsigned &Number) {
    const char *Value = getenv(Name);
    return Value && llvm::to_integer(Value, Number, 10);
  };
  for (const auto &[Rank, Size] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        {"PMI_RANK", "PMI_SIZE"},
        {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}})
    if (JobPlace Found; Read(Rank, Found.Rank) && Read(Size, Found.Size))
      return Found;
  return {};
}

} // namespace kerf

#endif // KERF_LIB_MEASURE_PROFILE_PROTOCOL_H
