#include "lib/Report/RenderPage.h"
#include "llvm/Support/Mustache.h"

namespace kerf {

void renderPage(raw_ostream &OS, StringRef Template,
                llvm::json::Object Values) {
  Values["style"] =
#include "Style.inc"
      ;
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Strings(Memory);
  llvm::mustache::MustacheContext Context(Memory, Strings);
  llvm::mustache::Template(Template, Context).render(std::move(Values), OS);
}

} // namespace kerf
