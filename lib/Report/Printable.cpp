#include "lib/Report/Printable.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace kerf {

std::string printable(StringRef Text) {
  SmallString<128> Escaped;
  clang::EscapeStringForDiagnostic(Text, Escaped);
  // Clang lets white space through, even the kinds that move to another line.
  std::string Result;
  for (char Byte : Escaped) {
    if (clang::isWhitespace(Byte) && Byte != ' ' && Byte != '\t')
      Result += formatv("<U+{0:X-4}>", static_cast<unsigned>(Byte));
    else
      Result += Byte;
  }
  return Result;
}

void say(raw_ostream &OS, const Twine &Line) {
  OS << "kerf: " << printable(Line.str()) << '\n';
}

std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count == 0 ? "no" : llvm::utostr(Count), Noun,
                 Count == 1 ? "" : "s");
}

void printError(raw_ostream &OS, Error Failure) {
  const std::string Message = toString(std::move(Failure));
  OS << "kerf: error: ";
  for (StringRef Line : split(Message, '\n'))
    OS << printable(Line) << '\n';
}

std::string asUtf8(StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

} // namespace kerf
