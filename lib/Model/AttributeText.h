// Finds how an attribute is written, through any macros, and how the same
// declaration would read without it.

#ifndef KERF_LIB_MODEL_ATTRIBUTETEXT_H
#define KERF_LIB_MODEL_ATTRIBUTETEXT_H

#include "lib/Model/SourceMap.h"

namespace kerf {

AttributeText describeAttribute(const clang::Attr &Attribute,
                                SourceMap &Places);

} // namespace kerf

#endif // KERF_LIB_MODEL_ATTRIBUTETEXT_H
