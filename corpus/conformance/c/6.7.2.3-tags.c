// C11 6.7.2.3: A tag names one type in its scope, and may be completed later.

#include <assert.h>

struct node;
static struct node* head;
struct node {
  struct node* next;
  int value;
};

int main(void) {
  struct node last = {0, 2}, first = {&last, 1};
  head = &first;
  assert(head->next->value == 2);
  {
    struct node;
    struct holder {
      struct node* inner;
    } holder;
    struct node {
      char bytes[40];
    };
    assert(sizeof *holder.inner >= 40 && _Generic(head, struct node *: 0, default: 1));
  }
  assert(_Generic(head, struct node *: 1, default: 0));
}
