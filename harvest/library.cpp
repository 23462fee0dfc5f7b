#include "harvest/library.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace shakedown::harvest {
namespace {

bool lists(std::string_view names, std::string_view name) {
  return names.find(" " + std::string(name) + " ") != std::string_view::npos;
}

constexpr std::string_view modelled = " memcpy memmove memset memcmp memchr strlen strnlen strcmp strncmp strchr strcpy"
                                      " strncpy strcat strncat sprintf snprintf vsprintf vsnprintf ";
constexpr std::string_view pure =
    " strrchr strstr strspn strcspn strpbrk strcasecmp strncasecmp atoi atol atoll atof strtol strtoul strtoll strtoull"
    " strtod strtof sscanf abs labs llabs div ldiv lldiv ffs localeconv alloca htons htonl ntohs ntohl"
    " isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower"
    " toupper __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __errno_location __fpclassify __isnan __isinf ";
constexpr std::string_view mathematics =
    " acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 frexp ldexp log log10 log1p log2"
    " modf scalbn cbrt fabs hypot pow sqrt erf erfc ceil floor nearbyint rint lrint llrint round lround llround trunc"
    " fmod remainder copysign nan nextafter fdim fmax fmin fma ";
constexpr std::string_view jumps = " setjmp _setjmp __sigsetjmp sigsetjmp longjmp _longjmp siglongjmp ";

/// "src" for `srcLen` and for `num_src`, empty for `size`, and nothing for `flags`.
std::optional<std::string> measured_thing(std::string_view name) {
  const std::string word = boost::to_lower_copy(boost::erase_all_copy(std::string(name), "_"));
  for (const std::string_view end : {"len", "length", "size", "sz", "count", "cnt", "bytes"})
    if (word.ends_with(end))
      return word.substr(0, word.size() - end.size());
  if (word == "n" || word == "num" || boost::istarts_with(name, "num_") || boost::istarts_with(name, "n_"))
    return word.substr(word.starts_with("num") ? 3 : 1);
  return std::nullopt;
}

} // namespace

Treatment library_treatment(std::string_view name) {
  if (lists(modelled, name))
    return Treatment::modelled;
  if (lists(pure, name) || lists(mathematics, name) ||
      (name.ends_with('f') && lists(mathematics, name.substr(0, name.size() - 1))))
    return Treatment::real;
  return lists(jumps, name) ? Treatment::refused : Treatment::masked;
}

sd_behaviour behaviour_of(const std::string& name, const StubOptions& stub_options) {
  static const std::map<std::string, sd_behaviour> heap{{"malloc", sd_mallocs},
                                                        {"calloc", sd_callocs},
                                                        {"realloc", sd_reallocs},
                                                        {"strdup", sd_strdups},
                                                        {"free", sd_frees}};
  if (std::ranges::count(stub_options.locks, name) > 0)
    return sd_locks;
  if (std::ranges::count(stub_options.unlocks, name) > 0)
    return sd_unlocks;
  return heap.contains(name) ? heap.at(name) : sd_returns;
}

bool names_length(std::string_view name) { return measured_thing(name).has_value(); }

bool names_length_of(std::string_view name, std::string_view pointer) {
  const std::optional<std::string> thing = measured_thing(name);
  return thing && (thing->size() <= 1 || lists(" buf buffer data byte bytes max of in out item items elem ", *thing) ||
                   boost::icontains(pointer, thing->substr(0, 3)));
}

} // namespace shakedown::harvest
