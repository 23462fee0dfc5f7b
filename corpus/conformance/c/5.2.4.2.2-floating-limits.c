// C11 5.2.4.2.2: <float.h> describes the arithmetic that the program gets.

#include <assert.h>
#include <float.h>

int main(void) {
  volatile float one = 1, sum = one + FLT_EPSILON, least = FLT_MIN;
  assert(sum > 1 && sum - one == FLT_EPSILON);
  volatile double wide = 1 + DBL_EPSILON;
  assert(wide > 1);
  float epsilon = 1;
  for (int digit = 1; digit < FLT_MANT_DIG; digit++)
    epsilon /= FLT_RADIX;
  assert(epsilon == FLT_EPSILON);
  assert(least > 0 && FLT_MAX >= 1e37f && FLT_DIG >= 6);
  assert(FLT_MANT_DIG <= DBL_MANT_DIG && DBL_MANT_DIG <= LDBL_MANT_DIG);
}
