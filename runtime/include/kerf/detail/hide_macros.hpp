// Programs define macros such as N and T, and may do so before they include the
// runtime. restore_macros.hpp brings them back. Neither has an include guard.

#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("N")
#undef N
#pragma push_macro("T")
#undef T
#pragma push_macro("U")
#undef U
#pragma push_macro("n")
#undef n
