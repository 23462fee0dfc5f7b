/* The shapes that optimisers look for. The random generator copies a function's body, fills in the placeholders below,
   and often changes one detail so that it is a near miss. Add an idiom by adding a function; it may have undefined
   behaviour for some values, which the generator then avoids or repairs. */

/* The case chooses a type. These stand for: */
typedef short T;               /* that type */
typedef signed char S;         /* it, signed */
typedef unsigned short U;      /* it, unsigned */
typedef long Wide;             /* twice as wide */
typedef unsigned long UWide;   /* twice as wide, unsigned */
typedef char Narrow;           /* half as wide */
typedef unsigned char UNarrow; /* half as wide, unsigned */

T a, b, c;       /* operands, free of side effects */
T r;             /* something to assign to: in a loop, often an accumulator */
int k, m;        /* any constants */
int s, t;        /* constants from 1 to below the width */
int p;           /* a power of two */
int W, MAX, MIN; /* T's width and limits */
int NMAX, NMIN;  /* Narrow's limits */

/* clang-format off */

/* Rotates and shifts. */
T rotate_left(void) { return (U)a << (b & (W - 1)) | (U)a >> (-b & (W - 1)); }
T rotate_right(void) { return (U)a >> (b & (W - 1)) | (U)a << (-b & (W - 1)); }
T rotate_plain(void) { return (U)a << b | (U)a >> (W - b); }
T rotate_guarded(void) { return b ? (U)a << b | (U)a >> (W - b) : a; }
T rotate_constant(void) { return (U)a << s | (U)a >> (W - s); }
T rotate_compare(void) { return (U)((U)a << s | (U)a >> (W - s)) == k; }
T funnel(void) { return (U)a << s | (U)b >> (W - s); }
T funnel_variable(void) { return (U)a << (c & (W - 1)) | (U)b >> 1 >> (~c & (W - 1)); }
T funnel_wide(void) { return ((UWide)a << W | (U)b) >> (c & (W - 1)); }
T extend(void) { return (S)((U)a << s) >> s; }
T extract(void) { return (T)((U)a << s) >> t; }
T clear_low(void) { return a >> s << t; }
T shift_twice(void) { return a >> s >> t; }
T shift_both(void) { return (a << s) + (b << s); }
T shift_compare(void) { return a >> s < k; }
T shift_equal(void) { return k << (b & (W - 1)) == m; }
T shift_down_equal(void) { return k >> (b & (W - 1)) == m; }
T shift_mask(void) { return (a & k) >> s & m; }
T shift_saturated(void) { return (U)b < W ? a >> b : 0; }
T shift_by_sum(void) { return a >> ((b + s) & (W - 1)); }
T shift_by_complement(void) { return (U)a << ((W - 1 - b) & (W - 1)); }
T round_shift(void) { return (a + (1 << (s - 1))) >> s; }

/* Bits. */
T bit_test(void) { return a >> (b & (W - 1)) & 1; }
T bit_test_mask(void) { return (a & (U)1 << (b & (W - 1))) != 0; }
T bit_set(void) { return a | (U)1 << (b & (W - 1)); }
T bit_clear(void) { return a & ~((U)1 << (b & (W - 1))); }
T bit_move(void) { return a & p ? k : 0; }
T bit_copy(void) { return a & p ? b | p : b & ~p; }
T bit_toggle(void) { return a & p ? b ^ k : b; }
T bits_both(void) { return (a & k) == m && (a & p) != 0; }
T bits_either(void) { return (a & k) != 0 || (a & m) != m; }
T low_mask(void) { return a & (((U)1 << (b & (W - 1))) - 1); }
T field(void) { return a >> s & (p - 1); }
T insert(void) { return (a & ~((p - 1) << t)) | (b & (p - 1)) << t; }
T merge(void) { return (a & c) | (b & ~c); }
T merge_xor(void) { return a ^ ((a ^ b) & k); }
T lowest_bit(void) { return a & -(U)a; }
T drop_lowest(void) { return a & ((U)a - 1); }
T up_to_lowest(void) { return a ^ ((U)a - 1); }
T power_of_two(void) { return a && !(a & ((U)a - 1)); }
T majority(void) { return (a & b) | (a & c) | (b & c); }
T xor_by_parts(void) { return (a | b) - (a & b); }
T add_by_parts(void) { return (a ^ b) + 2 * (a & b); }
T de_morgan(void) { return ~(~a & b) ^ (a | ~c); }
T masks(void) { return ((a | k) ^ m) & (b | k); }
T sign_extend_xor(void) { return ((a & (2 * (U)p - 1)) ^ p) - p; }
T align_up(void) { return (a + (p - 1)) & -p; }
T swap_16(void) { return (a & 255) << 8 | (a >> 8 & 255); }
T swap_32(void) { return (unsigned)a << 24 | (a & 65280) << 8 | (a >> 8 & 65280) | (unsigned)a >> 24; }
T swap_pairs(void) { return (a & 16711935) << 8 | (a >> 8 & 16711935); }
T join_bytes(void) { return (a & 255) | (b & 255) << 8 | (unsigned)(c & 255) << 16; }
T join_halves(void) { return (U)(UNarrow)a << (W / 2) | (UNarrow)b; }

/* Minima, maxima, clamps and ranges. */
T minimum(void) { return a < b ? a : b; }
T maximum(void) { return a > b ? a : b; }
T minimum_constant(void) { return a <= k ? a : k; }
T maximum_constant(void) { return a > k ? a : k + 1; }
T clamp(void) { return a < k ? k : a > m ? m : a; }
T clamp_inside(void) { return a >= k ? (a > m ? m : a) : k; }
T clamp_variable(void) { return a < b ? b : a > c ? c : a; }
T minimum_of_three(void) { return a < b ? (a < c ? a : c) : b < c ? b : c; }
T minimum_inverted(void) { return ~a < ~b ? ~a : ~b; }
T minimum_offset(void) { return a < k ? a + m : k + m; }
T minimum_compared(void) { return (a < b ? a : b) < (a > c ? a : c); }
T minimum_cast(void) { return (U)a < (U)k ? (Wide)a : k; }
T in_range(void) { return a >= k && a <= m; }
T out_of_range(void) { return a < k || a > m; }
T in_range_unsigned(void) { return (U)(a - k) < m; }
T in_bounds(void) { return a >= 0 && a < b; }
T one_of(void) { return a == k || a == m || a == k + 2 || a == p; }
T both_zero(void) { return a == 0 & b == 0; }
T either_negative(void) { return a < 0 | b < 0; }
T related(void) { return a < b && a != k || a == b; }
T edge(void) { return a != MAX && a >= b || b == MIN; }
T three_way(void) { return (a > b) - (a < b); }
T three_way_compared(void) { return (a == b ? 0 : a < b ? -1 : 1) >= 0; }
T fits(void) { return a == (Narrow)a; }

/* Signs. */
T absolute(void) { return a < 0 ? -a : a; }
T absolute_unsigned(void) { return a < 0 ? -(U)a : (U)a; }
T absolute_negated(void) { return a > 0 ? -a : a; }
T absolute_shift(void) { return (a ^ (S)a >> (W - 1)) - ((S)a >> (W - 1)); }
T absolute_compared(void) { return (a < 0 ? -a : a) <= k; }
T difference(void) { return a > b ? a - b : b - a; }
T difference_signed(void) { return a - b < 0 ? -(a - b) : a - b; }
T sign(void) { return (S)a >> (W - 1) | 1; }
T same_sign(void) { return (S)(a ^ b) >= 0; }
T copy_sign(void) { return b < 0 ? -a : a; }
T negate_if(void) { return (a ^ -(b > c)) + (b > c); }
T mask_if(void) { return -(a < b) & c; }
T times_flag(void) { return (a & 1) * b; }
T select_constants(void) { return a > b ? k : m; }
T select_adjacent(void) { return a == k ? b + 1 : b; }
T select_neutral(void) { return a == 0 ? b : b + a; }
T select_absorbing(void) { return a != 0 ? a * b : 0; }
T select_equal(void) { return a == b ? a ^ c : b | c; }

/* Overflow and saturation. */
T carry(void) { return (U)(a + (U)b) < (U)a; }
T borrow(void) { return (U)((U)a - b) > (U)a; }
T add_with_carry(void) { return c + ((U)(a + (U)b) < (U)b) + (U)k; }
T overflowed(void) { return (S)((a ^ (a + (U)b)) & (b ^ (a + (U)b))) < 0; }
T product_overflowed(void) { return a && (U)((U)a * 1U * b) / (U)a != (U)b; }
T product_would_overflow(void) { return b && (U)a > (U)-1 / (U)b; }
T saturated_add(void) { return (U)(a + (U)b) | -((U)(a + (U)b) < (U)a); }
T saturated_add_select(void) { return (U)a > (U)~b ? (U)-1 : a + (U)b; }
T saturated_subtract(void) { return a > b ? a - b : 0; }
T saturated_wide(void) { return (Wide)a + b > MAX ? MAX : (Wide)a + b < MIN ? MIN : a + b; }
T saturated_narrow(void) { return (Narrow)(a > NMAX ? NMAX : a < NMIN ? NMIN : a); }
T saturated_byte(void) { return a & ~255 ? -a >> (W - 1) : a; }
T saturated_step(void) { return a + (a != MAX); }

/* Products and quotients. */
T average(void) { return ((Wide)a + b) >> 1; }
T average_rounded(void) { return ((Wide)a + b + 1) >> 1; }
T average_bits(void) { return (a & b) + ((a ^ b) >> 1); }
T high_product(void) { return (Wide)a * b >> W; }
T high_product_unsigned(void) { return (UWide)(U)a * (U)k >> W; }
T fixed_product(void) { return (((Wide)a * b >> (W - 2)) + 1) >> 1; }
T widening_product(void) { return (Narrow)a * (UNarrow)b + c; }
T scale(void) { return a * k / m; }
T scale_back(void) { return a * p / p; }
T scale_sum(void) { return (a * k + b * k) * m; }
T scale_compare(void) { return a * k < b * k; }
T scale_equal(void) { return a * k == m; }
T scale_remainder(void) { return (a * p + k) % p; }
T offset_compare(void) { return a + k < b + m; }
T offset_narrowed(void) { return (Wide)(T)(a + k) - m; }
T divide_twice(void) { return a / k / m; }
T divide_compare(void) { return a / k > m; }
T divide_power(void) { return a / p + a % p; }
T divide_by_shifted(void) { return a / (1 << (b & 7)); }
T divide_negated(void) { return -(a / k) + -b / m; }
T divide_up(void) { return (a + (k - 1)) / k; }
T divide_guarded(void) { return b > 0 ? a / b : c; }
T divide_safe(void) { return b == 0 || a == MIN && b == -1 ? a : a % b; }
T divisible(void) { return a % k == 0; }
T remainder_equal(void) { return a % k == m; }
T remainder_by_hand(void) { return a - a / k * k; }
T remainder_positive(void) { return (a % k + k) % k; }
T wrap_step(void) { return a + 1 == k ? 0 : a + 1; }

/* Algebra. */
T cancel(void) { return (a + b) - (a + c); }
T cancel_converted(void) { return (Wide)(T)(a + b) - (Wide)a; }
T cancel_xor(void) { return (a ^ b) ^ (a ^ c); }
T factor(void) { return a * b + a * c; }
T factor_constant(void) { return a * k - a; }
T negated_product(void) { return -a * -b + -(a * k); }
T negated_difference(void) { return -(a - b) + ~c; }
T inverted_sum(void) { return ~(a + k) - ~b; }
T inverted_shift(void) { return ~(~a >> s); }
T inverted_compare(void) { return ~a < ~b; }
T negated_compare(void) { return -a <= -b; }
T sum_compared(void) { return a + b > a; }
T difference_compared(void) { return a - b < k; }
T difference_zero(void) { return a - b >= 0; }
T constant_minus(void) { return k - a > m; }
T xor_compared(void) { return (a ^ k) < (b ^ k); }
T xor_equal(void) { return (a ^ b) == a; }
T or_compared(void) { return (a | b) >= a; }
T and_compared(void) { return (U)(a & k) > (U)m; }
T and_equal(void) { return (a & c) == (b & c); }
T or_by_parts(void) { return (a & b) + (a ^ b); }
T and_by_parts(void) { return (a + b) - (a | b); }
T xor_by_masks(void) { return (a & ~b) | (~a & b); }
T xnor(void) { return (a & b) | ~(a | b); }
T xor_of_both(void) { return (a | b) & ~(a & b); }
T absorb(void) { return (a | b) & (a ^ ~b); }
T masked_difference(void) { return (a & ~b) - (a & b); }
T masked_sum(void) { return ((a & k) + (b | m)) & (p - 1); }
T minus_masked(void) { return a - (a & b); }
T three_masks(void) { return (~(a | b) & c) | (~(a | c) & b); }
T shifted_product(void) { return (a << s) * k; }
T product_shifted(void) { return a * k >> s; }
T product_of_one(void) { return a * (1 << (b & 7)); }
T shifted_masks(void) { return (a >> s & k) | (b >> s); }
T shifted_sum(void) { return (a + k) << s >> t; }
T shifted_nonzero(void) { return (T)(a << s) != 0; }
T shifted_equal(void) { return a >> s == b >> s; }
T sign_spread(void) { return (S)a >> (W - 1) & b; }
T sign_negated(void) { return -((U)a >> (W - 1)); }
T nonzero_bit(void) { return (U)(a | -(U)a) >> (W - 1); }
T widened_compare(void) { return (Wide)(Narrow)a < (UWide)k; }
T widened_logic(void) { return (Wide)a & (Wide)b | k; }
T widened_shift(void) { return (Narrow)((Wide)a >> s); }
T narrowed_quotient(void) { return (Narrow)((Narrow)a / (Narrow)(b | 1)); }
T quotient_of_zero(void) { return (U)a / (U)(b | 1) == 0; }
T quotient_of_one(void) { return a ? 1 / a : 0; }
T remainder_twice(void) { return a % k % m; }
T remainder_of_shift(void) { return (U)a % ((U)p << (b & 3)); }
T remainder_compared(void) { return a % k < m; }
T product_of_quotient(void) { return b ? a / b * b + a % b : k; }
T flags_added(void) { return (a < b) + (a == b) - (c != 0); }
T flags_differ(void) { return (a < 0) != (b < 0); }
T flag_scaled(void) { return (a > b) * k + m; }
T flag_minus_one(void) { return ((a == k) - 1) & b; }
T select_operator(void) { return a < k ? b + c : b - c; }
T select_converted(void) { return a < k ? (Narrow)a : (Narrow)m; }
T select_nested(void) { return a < b ? (a == k ? c : m) : c; }
T select_compared(void) { return (a ? k : m) < b; }
T select_inverted(void) { return a < 0 ? ~b : b; }
T select_power(void) { return a & p ? 0 : 1 << s; }
T select_constant(void) { return a == k ? k + m : a + m; }
T extremes_summed(void) { return (a < b ? a : b) + (a > b ? a : b); }
T extreme_of_extremes(void) { return (a > k ? a : k) < m ? (a > k ? a : k) : m; }
T extreme_negated(void) { return -(-a > -b ? -a : -b); }
T extreme_scaled(void) { return (a > b ? a : b) * k; }
T extreme_minus(void) { return (a > b ? a : b) - b; }
T absolute_product(void) { return (a < 0 ? -a : a) * (b < 0 ? -b : b); }
T ordered_chain(void) { return a < b && b < c && a >= c; }
T next_compared(void) { return a < b && a + 1 > c; }

/* Builtins. */
T leading_zeros(void) { return a ? __builtin_clz(a) : 32; }
T trailing_zeros(void) { return a ? __builtin_ctzll(a) : W; }
T logarithm(void) { return 31 - __builtin_clz(a | 1); }
T leading_compared(void) { return __builtin_clzll(a | p) >= s; }
T trailing_compared(void) { return __builtin_ctz(a | p) == s; }
T first_set(void) { return __builtin_ffs(a) - 1; }
T sign_bits(void) { return __builtin_clrsb(a); }
T population(void) { return __builtin_popcount(a & k) + __builtin_popcountll(b); }
T population_compared(void) { return __builtin_popcountll(a) == 1; }
T parity(void) { return __builtin_parity(a) ^ __builtin_parityll(b); }
T swapped(void) { return __builtin_bswap32(a) >> s; }
T swapped_compared(void) { return (__builtin_bswap16(a) & k) == m; }
T swapped_both(void) { return __builtin_bswap64(__builtin_bswap64(a) ^ b); }
T magnitude(void) { return __builtin_abs(a - b); }
T likely(void) { return __builtin_expect(a < b, 1) ? a : c; }

/* Statements. */
void sum(void) { r += a; }
void dot(void) { r += a * b; }
void sum_of_differences(void) { r += __builtin_abs(a - b); }
void count(void) { r += a > b; }
void hash(void) { r = (U)r * k + a; }
void alternate(void) { r = a - r; }
void keep_least(void) { if (a < r) r = a; }
void keep_greatest(void) { r = a >= r ? a : r; }
void keep_last(void) { if (a > k) r = b; }
void any(void) { if (a == k) r = 1; }
void all(void) { r &= a != b; }
void add_if(void) { if (a < b) r += c; }
void step_either(void) { if (a & p) r++; else r -= b; }
void store_either(void) { if (a > k) r = b; else if (a < m) r = c; }
void limit(void) { T v = a; if (v < k) v = k; if (v > m) v = m; r = v; }
void limit_nested(void) { T v = k; if (a < b) { v = a; if (a < c) v = c; } r = v; }
void order(void) { T u = a, v = b; if (u > v) { T w = u; u = v; v = w; } r = u - (v >> 1); }
void count_bits(void) { U v = a; int n = 0; while (v) { v &= v - 1; n++; } r = n; }
void count_width(void) { U v = a; int n = 0; while (v) { v >>= 1; n++; } r = n; }
void count_trailing(void) { U v = a | p; int n = 0; while (!(v & 1)) { v >>= 1; n++; } r += n; }
void count_steps(void) { unsigned char v = a; T n = b; while (v < 200) { v += s; n += k; } r = n; }
void crc(void) { U v = a ^ r; for (int i = 0; i < 8; i++) v = v & 1 ? v >> 1 ^ k : v >> 1; r = v; }
void reverse(void) { U v = a, w = 0; for (int i = 0; i < s; i++) { w = w << 1 | v & 1; v >>= 1; } r = w; }
void checked_add(void) { T v; r = __builtin_add_overflow(a, b, &v) ? MAX : v; }
void checked_subtract(void) { U v; if (!__builtin_sub_overflow(a, k, &v)) r = v; }
void checked_multiply(void) { T v; int o = __builtin_mul_overflow(a, b, &v); r = v ^ o; }
void checked_scale(void) { Narrow v; r += __builtin_mul_overflow(a, k, &v); }
void carry_chain(void) { U v; int o = __builtin_add_overflow((U)a, (U)b, &v); o |= __builtin_add_overflow(v, c & 1, &v); r = v + o; }
void power(void) { U v = 1, w = a; for (unsigned n = b & 15; n; n >>= 1) { if (n & 1) v *= 1U * w; w *= 1U * w; } r = v; }
void divisor(void) { U u = a, v = b; while (v) { U w = u % v; u = v; v = w; } r = u; }
void digits(void) { T v = a; int n = 0; do { n += v % 10; v /= 10; } while (v); r = n; }
void triangle(void) { T v = b; for (unsigned char i = 0; i < (a & 63); i++) v += i * k; r = v; }
void geometric(void) { T v = b; for (int i = 0; i < s; i++) v = (U)v * 1U * k; r = v; }
void count_down(void) { unsigned char n = a; T v = b; while (n-- > s) v ^= k; r = v + n; }
void count_to_equal(void) { unsigned char u = a, v = b; int n = 0; while (u != v) { u += 2 * s + 1; n++; } r = n; }
void count_to_meet(void) { int u = a & 63, v = b & 127; while (u < v) { u += s; v -= 1; } r = u - v; }
void count_to_wrap(void) { unsigned char u = a | 128; int n = 0; do n++; while ((u += s) > (b & 127 | 127)); r = n; }
void count_leading(void) { U v = a | p; int n = 0; while (!(v >> (W - 1))) { v <<= 1; n++; } r = n; }
void clear_bits(void) { T v = a; for (int i = 0; i < s; i++) v &= ~((U)1 << i); r = v; }
void previous(void) { T u = a, v = b; for (int i = 0; i < (c & 15); i++) { T w = u; u = v; v = (U)w + v; } r = u; }
void checked_negate(void) { S v; if (__builtin_sub_overflow(0, a, &v)) r = k; else r = v; }
void checked_wide(void) { Wide v; r = __builtin_mul_overflow(a, (UWide)b, &v) + (v >> W); }
void assume(void) { if (a < k && a > m) __builtin_unreachable(); r = a / p; }
