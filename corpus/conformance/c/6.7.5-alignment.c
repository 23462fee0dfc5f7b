// C11 6.7.5: _Alignas raises the alignment of objects and members.

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

static char before;
static _Alignas(max_align_t) char lasting[3];
struct raised {
  char a;
  _Alignas(long long) char b;
  _Alignas(0) char c;
};
static int is_aligned(void* volatile address) { return (uintptr_t)address % _Alignof(max_align_t) == 0; }

int main(void) {
  char odd[3] = {before};
  _Alignas(max_align_t) char local = odd[0];
  assert(is_aligned(lasting) && is_aligned(&local));
  assert(_Alignof(struct raised) >= _Alignof(long long) && offsetof(struct raised, b) % _Alignof(long long) == 0);
  assert(_Alignof(char) == 1 && _Alignof(int[5]) == _Alignof(int));
}
