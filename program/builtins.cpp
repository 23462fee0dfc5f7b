#include "program/builtins.hpp"

#include <algorithm>
#include <array>

namespace shakedown {
namespace {

constexpr auto table = std::to_array<BuiltinInfo>({
    {"abs", Builtin::abs, "ii"},
    {"labs", Builtin::abs, "ll"},
    {"llabs", Builtin::abs, "qq"},
    {"clz", Builtin::clz, "iI"},
    {"clzl", Builtin::clz, "iL"},
    {"clzll", Builtin::clz, "iQ"},
    {"ctz", Builtin::ctz, "iI"},
    {"ctzl", Builtin::ctz, "iL"},
    {"ctzll", Builtin::ctz, "iQ"},
    {"clrsb", Builtin::clrsb, "ii"},
    {"clrsbl", Builtin::clrsb, "il"},
    {"clrsbll", Builtin::clrsb, "iq"},
    {"ffs", Builtin::ffs, "ii"},
    {"ffsl", Builtin::ffs, "il"},
    {"ffsll", Builtin::ffs, "iq"},
    {"popcount", Builtin::popcount, "iI"},
    {"popcountl", Builtin::popcount, "iL"},
    {"popcountll", Builtin::popcount, "iQ"},
    {"parity", Builtin::parity, "iI"},
    {"parityl", Builtin::parity, "iL"},
    {"parityll", Builtin::parity, "iQ"},
    {"bswap16", Builtin::bswap, "22"},
    {"bswap32", Builtin::bswap, "44"},
    {"bswap64", Builtin::bswap, "88"},
    {"expect", Builtin::expect, "lll"},
    {"fabs", Builtin::fabs, "dd"},
    {"fabsf", Builtin::fabs, "ff"},
    {"copysign", Builtin::copysign, "ddd"},
    {"copysignf", Builtin::copysign, "fff"},
    {"sqrt", Builtin::sqrt, "dd", false},
    {"sqrtf", Builtin::sqrt, "ff", false},
    {"ldexp", Builtin::ldexp, "ddi", false},
    {"ldexpf", Builtin::ldexp, "ffi", false},
    {"shuffle", Builtin::shuffle, "*."},
    {"shufflevector", Builtin::shuffle_vector, "*."},
    {"convertvector", Builtin::convert_vector, "*."},
    {"memcmp", Builtin::memcmp, "iPPz"},
    {"memchr", Builtin::memchr, "pPiz", false},
    {"strlen", Builtin::strlen, "zS"},
    {"strcmp", Builtin::strcmp, "iSS"},
    {"strncmp", Builtin::strncmp, "iSSz", false},
    {"strchr", Builtin::strchr, "sSi", false},
    {"strrchr", Builtin::strrchr, "sSi", false},
    {"atoi", Builtin::atoi, "iS", false},
    {"add_overflow", Builtin::add_overflow, "*."},
    {"sub_overflow", Builtin::sub_overflow, "*."},
    {"mul_overflow", Builtin::mul_overflow, "*."},
    {"memcpy", Builtin::memcpy, "ppPz"},
    {"memmove", Builtin::memmove, "ppPz"},
    {"memset", Builtin::memset, "ppiz"},
    {"strcpy", Builtin::strcpy, "ssS", false},
    {"strncpy", Builtin::strncpy, "ssSz", false},
    {"strcat", Builtin::strcat, "ssS", false},
    {"malloc", Builtin::malloc, "pz", false},
    {"calloc", Builtin::calloc, "pzz", false},
    {"alloca", Builtin::alloca, "pz"},
    {"free", Builtin::free, "vp", false},
    {"printf", Builtin::printf, "iS."},
    {"sprintf", Builtin::sprintf, "isS.", false},
    {"puts", Builtin::puts, "iS"},
    {"putchar", Builtin::putchar, "ii"},
    {"getchar", Builtin::getchar, "i", false},
    {"exit", Builtin::exit, "vi"},
    {"abort", Builtin::abort, "v"},
    {"unreachable", Builtin::unreachable, "v"},
    {"_setjmp", Builtin::setjmp, "ip", false},
    {"_longjmp", Builtin::longjmp, "vpi", false},
    {"prefetch", Builtin::prefetch, "vP."},
    {"va_start", Builtin::va_start, "v."},
    {"va_copy", Builtin::va_copy, "v."},
    {"va_end", Builtin::va_end, "v."},
    {"va_arg", Builtin::va_arg, "*."},
    {"<barrier>", Builtin::barrier, "v."},
    {"<unmodelled>", Builtin::unmodelled, "v"},
});

} // namespace

const BuiltinInfo& builtin_info(std::uint32_t ref) { return table[ref]; }

bool is_library_function(Builtin kind) {
  using enum Builtin;
  return !std::ranges::contains(std::array{clz,          ctz,          clrsb,        popcount,       parity,
                                           bswap,        expect,       shuffle,      shuffle_vector, convert_vector,
                                           add_overflow, sub_overflow, mul_overflow, unreachable,    prefetch,
                                           va_start,     va_copy,      va_end,       va_arg,         barrier,
                                           unmodelled},
                                kind);
}

std::optional<std::uint32_t> find_builtin(std::string_view name) {
  for (std::uint32_t ref = 0; ref < table.size(); ++ref)
    if (table[ref].name == name)
      return ref;
  return std::nullopt;
}

Type signature_type(Types& types, char letter) {
  switch (letter) {
  case 'i': return basic::int_;
  case 'I': return basic::uint;
  case 'l': return basic::long_;
  case 'L': return basic::ulong;
  case 'q': return basic::llong;
  case 'Q': return basic::ullong;
  case '2':
  case '4':
  case '8': return types.integer_of_size(static_cast<std::uint64_t>(letter - '0'), false);
  case 'f': return basic::float_;
  case 'd': return basic::double_;
  case 'z': return types.size_type();
  case 'p': return types.pointer_to(basic::void_);
  case 'P': return types.pointer_to(basic::void_.with(const_qualified));
  case 's': return types.pointer_to(basic::char_);
  case 'S': return types.pointer_to(basic::char_.with(const_qualified));
  default: return basic::void_;
  }
}

Node print_statement(Program& program, Node value, Type type) {
  const TypeInfo& info = program.types[type];
  const Type promoted = program.types.promoted(type);
  const auto print = [&](const char* format, auto... arguments) {
    return call_builtin("printf", program.string(format), std::move(arguments)...);
  };
  if (info.kind == Kind::floating)
    return print("%a\n", std::move(value));
  if (info.bits > 64)
    return print("%llx %llx\n", cast(basic::ullong, make(Op::shift_right, value, literal(64))),
                 cast(basic::ullong, value));
  if (info.is_bit_int)
    return print("%lld\n", cast(basic::llong, std::move(value)));
  static constexpr std::array formats{"%d\n", "%u\n", "%ld\n", "%lu\n", "%lld\n", "%llu\n"};
  return print(formats.at(promoted.index() - basic::int_.index()), std::move(value));
}

} // namespace shakedown
