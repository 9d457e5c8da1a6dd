// One version of a functor or a lambda, as a functor for a library to launch.
//
// Kokkos reads the type of a reduction off the call operator. So each wrapper
// declares the very parameters of what it wraps, wherever those can be known.
#pragma once

#include "choice.hpp"

#include <tuple>

/// Follows the parameters of a `versioned` lambda. Its constants take effect
/// only where it is inlined.
#define KERF_VERSIONED __attribute__((always_inline))

namespace kerf {
namespace detail {

template <class...> struct parameters {};
struct any_parameters {};

template <class Class, class... A>
parameters<A...> parameters_of(void (Class::*)(A...) const);

template <class Functor, class... Choices>
auto parameters_of_version(int) -> decltype(detail::parameters_of(
    &Functor::template operator()<Choices...>));
template <class Functor, class... Choices>
any_parameters parameters_of_version(long);

template <class Lambda>
auto parameters_of_lambda(int)
    -> decltype(detail::parameters_of(&Lambda::operator()));
template <class Lambda> any_parameters parameters_of_lambda(long);

// Deriving keeps what else the library looks for, such as `join`.
template <class Functor, class Parameters, class... Choices>
struct functor_version : Functor {
  KERF_DETAIL_ANY_SIDE
  template <class... A>
  KERF_DETAIL_INLINE void operator()(A &&...arguments) const {
    Functor::template operator()<Choices...>(static_cast<A &&>(arguments)...);
  }
};

template <class Functor, class... A, class... Choices>
struct functor_version<Functor, parameters<A...>, Choices...> : Functor {
  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE void operator()(A... arguments) const {
    Functor::template operator()<Choices...>(static_cast<A &&>(arguments)...);
  }
};

template <class T, T Value> KERF_DETAIL_INLINE T value_of(fixed<T, Value>) {
  return Value;
}
template <class T> KERF_DETAIL_INLINE T value_of(general<T> chosen) {
  return chosen.value;
}

template <class Lambda, class Parameters, class Choice> struct lambda_version {
  Lambda body;
  Choice chosen;

  KERF_DETAIL_ANY_SIDE
  template <class... A>
  KERF_DETAIL_INLINE void operator()(A &&...arguments) const {
    body(value_of(chosen), static_cast<A &&>(arguments)...);
  }
};

template <class Lambda, class First, class... A, class Choice>
struct lambda_version<Lambda, parameters<First, A...>, Choice> {
  Lambda body;
  Choice chosen;

  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE void operator()(A... arguments) const {
    body(value_of(chosen), static_cast<A &&>(arguments)...);
  }
};

// Under nvcc only the device's side sees the parameters of a __device__ lambda.
// Both sides must give the kernel one name, so they are no part of this type's.
// Other lambdas do without the base, in which Kokkos 3 finds no call operator.
struct hidden_parameters {};
template <class Lambda, class Choice>
struct lambda_version<Lambda, hidden_parameters, Choice>
    : lambda_version<Lambda, decltype(parameters_of_lambda<Lambda>(0)),
                     Choice> {};

template <class Lambda, class Choice>
auto bind_choice(const Lambda &body, Choice chosen) {
  using seen = decltype(parameters_of_lambda<Lambda>(0));
  const lambda_version<Lambda, seen, Choice> bound{body, chosen};
#if defined(__CUDACC_EXTENDED_LAMBDA__) && !defined(__CUDA__)
  if constexpr (__nv_is_extended_device_lambda_closure_type(Lambda))
    return lambda_version<Lambda, hidden_parameters, Choice>{bound};
  else
#endif
    return bound;
}

template <class Lambda> Lambda bind_choices(const Lambda &body) { return body; }

template <class Lambda, class Choice, class... Rest>
auto bind_choices(const Lambda &body, Choice chosen, Rest... rest) {
  return detail::bind_choices(detail::bind_choice(body, chosen), rest...);
}

} // namespace detail

/// A copy of `functor` whose call operator is its `operator()<Choices...>`.
template <class... Choices, class Functor>
auto version(const Functor &functor) {
  using parameters =
      decltype(detail::parameters_of_version<Functor, Choices...>(0));
  return detail::functor_version<Functor, parameters, Choices...>{functor};
}

/// `versioned(among<...>(a), among<...>(b), lambda)`, where the lambda takes
/// the values before its other parameters.
template <class... Parts> class versioned {
public:
  explicit versioned(const Parts &...parts) : parts_(parts...) {}

  /// Calls `launch` with a functor that takes the other parameters.
  template <class Launch> void with_version(const Launch &launch) const {
    const auto bind = [&](const auto &body, auto... chosen) {
      launch(detail::bind_choices(body, chosen...));
    };
    std::apply([&](const Parts &...parts) { detail::choose(bind, parts...); },
               parts_);
  }

private:
  std::tuple<Parts...> parts_;
};

} // namespace kerf
