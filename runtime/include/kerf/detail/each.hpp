// A loop for the preprocessor, which in C++17 has none.
#pragma once

/// Expands to `apply(a) between() apply(b) ...`, for up to 256 names.
#define KERF_DETAIL_EACH(apply, between, ...)                                  \
  KERF_DETAIL_RESCAN(KERF_DETAIL_STEP(apply, between, __VA_ARGS__, (END, ~), ~))

#define KERF_DETAIL_COMMA() ,
#define KERF_DETAIL_NOTHING(...)

// An item is a name, or `(KIND, name)`. The list ends at the kind END.
#define KERF_DETAIL_STEP(apply, between, item, next, ...)                      \
  apply(item) KERF_DETAIL_SECOND(KERF_DETAIL_BY_KIND next, KERF_DETAIL_GO_ON,  \
                                 ~)(apply, between, next, __VA_ARGS__)
#define KERF_DETAIL_BY_KIND(kind, name) ~, KERF_DETAIL_AT_##kind
#define KERF_DETAIL_AT_END KERF_DETAIL_NOTHING
#define KERF_DETAIL_AT_MARKED KERF_DETAIL_GO_ON

#define KERF_DETAIL_NAME(item)                                                 \
  KERF_DETAIL_SECOND(KERF_DETAIL_UNMARK item, item, ~)
#define KERF_DETAIL_UNMARK(kind, name) ~, name
#define KERF_DETAIL_IS_MARKED(item)                                            \
  KERF_DETAIL_SECOND(KERF_DETAIL_MARK item, false, ~)
#define KERF_DETAIL_MARK(kind, name) ~, true

#define KERF_DETAIL_PASTE(a, b) KERF_DETAIL_PASTE_NOW(a, b)
#define KERF_DETAIL_PASTE_NOW(a, b) a##b
#define KERF_DETAIL_SECOND(...) KERF_DETAIL_SECOND_OF(__VA_ARGS__)
#define KERF_DETAIL_SECOND_OF(first, second, ...) second

// A macro cannot call itself, so the next step is left for a later rescan.
#define KERF_DETAIL_GO_ON(apply, between, ...)                                 \
  between() KERF_DETAIL_LATER KERF_DETAIL_NOTHING()()(apply, between,          \
                                                      __VA_ARGS__)
#define KERF_DETAIL_LATER() KERF_DETAIL_STEP

#define KERF_DETAIL_RESCAN(...)                                                \
  KERF_DETAIL_RESCAN64(KERF_DETAIL_RESCAN64(KERF_DETAIL_RESCAN64(__VA_ARGS__)))
#define KERF_DETAIL_RESCAN64(...)                                              \
  KERF_DETAIL_RESCAN16(KERF_DETAIL_RESCAN16(                                   \
      KERF_DETAIL_RESCAN16(KERF_DETAIL_RESCAN16(__VA_ARGS__))))
#define KERF_DETAIL_RESCAN16(...)                                              \
  KERF_DETAIL_RESCAN4(KERF_DETAIL_RESCAN4(                                     \
      KERF_DETAIL_RESCAN4(KERF_DETAIL_RESCAN4(__VA_ARGS__))))
#define KERF_DETAIL_RESCAN4(...)                                               \
  KERF_DETAIL_RESCAN1(KERF_DETAIL_RESCAN1(                                     \
      KERF_DETAIL_RESCAN1(KERF_DETAIL_RESCAN1(__VA_ARGS__))))
#define KERF_DETAIL_RESCAN1(...) __VA_ARGS__
