// Undoes hide_macros.hpp.

#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("N")
#pragma pop_macro("T")
#pragma pop_macro("U")
#pragma pop_macro("n")
