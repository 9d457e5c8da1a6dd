// The files that timed programs are built from, so that no record of their
// times outlives an edit. The commands are the user's own, so these are all
// that they are likely to read.

#ifndef KERF_LIB_MEASURE_INPUTS_H
#define KERF_LIB_MEASURE_INPUTS_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// By path, from the folder that the commands run in.
using InputHashes = std::map<std::string, std::string>;

/// Whether it is a source, a header or a build file.
bool isBuildInput(StringRef Path);
std::string hashOfText(StringRef Text);
/// Empty if the file cannot be read.
std::string hashOfFile(StringRef Path);

/// The files and folders that a command names, if it runs in \p Folder.
std::vector<std::string> pathsNamedIn(StringRef Command, StringRef Folder = {});

/// Hashes the files that the commands name, and the sources, headers and build
/// files in the current folder, \p WorkTree and the folders that the
/// build names. \p Builds is kerf's own, and is left out.
InputHashes hashInputs(StringRef Build, StringRef Run,
                       ArrayRef<std::string> WorkTree, StringRef Builds);

/// One of \p Inputs that has changed or is gone; empty if there is none.
std::string findChangedInput(const InputHashes &Inputs, StringRef Folder = {});

/// Drops the files that the commands turn out to write, such as a log.
void dropOutputs(InputHashes &Inputs);

} // namespace kerf

#endif // KERF_LIB_MEASURE_INPUTS_H
